import { randomBytes } from 'node:crypto';

export interface PageAssets {
  /** The origins from which the editor serves the extension's files. */
  origin: string;
  script: string;
  style: string;
}

/** An empty page that can run our script and load nothing from elsewhere. No evidence passes through it. */
export function pageHtml({ origin, script, style }: PageAssets): string {
  const nonce = randomBytes(18).toString('base64');
  const policy = [
    `default-src 'none'`,
    `script-src 'nonce-${nonce}'`,
    `style-src ${origin} 'nonce-${nonce}'`,
    `font-src ${origin}`,
    `base-uri 'none'`,
    `form-action 'none'`,
  ].join('; ');
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${attribute(policy)}">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Receipt Inspector</title>
    <link rel="stylesheet" href="${attribute(style)}">
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}" src="${attribute(script)}"></script>
  </body>
</html>`;
}

function attribute(value: string): string {
  return value.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
}
