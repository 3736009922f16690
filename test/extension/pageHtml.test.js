import { expect, test } from 'vitest';
import { pageHtml } from '../../src/extension/views/pageHtml';

const assets = { origin: 'https://assets.example', script: 'webview.js', style: 'webview.css' };
const nonceOf = (html) => /property="csp-nonce" content="([^"]+)"/.exec(html)[1];

test('the policy admits one script by nonce, and styles and fonts from the extension', () => {
  const html = pageHtml(assets);
  const nonce = nonceOf(html);
  expect(/Content-Security-Policy" content="([^"]+)"/.exec(html)[1].split('; ')).toEqual([
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src https://assets.example 'nonce-${nonce}'`,
    'font-src https://assets.example',
    "base-uri 'none'",
    "form-action 'none'",
  ]);
  expect(html).toContain(`<script nonce="${nonce}" src="webview.js">`);
});

test('every page has its own nonce', () => {
  expect(nonceOf(pageHtml(assets))).not.toBe(nonceOf(pageHtml(assets)));
});

test('a quote in the installation path stays inside its attribute', () => {
  expect(pageHtml({ ...assets, style: 'a"b&c' })).toContain('href="a&quot;b&amp;c"');
});
