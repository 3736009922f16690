import { useState } from 'preact/hooks';
import type { Snippet } from '../../src/protocol';
import { IconButton } from '../common/controls';
import { showFailure } from '../host';

/** Requests and queries, each with a button that copies it. */
export function Snippets({ snippets }: { snippets: Snippet[] }) {
  const [copied, setCopied] = useState<string>();
  const copy = (text: string) => void navigator.clipboard.writeText(text).then(() => setCopied(text), showFailure);
  return (
    <>
      {snippets.map(({ title, text }) => (
        <figure class="snippet" data-testid="snippet">
          <figcaption class="muted">{title}</figcaption>
          <div>
            <code class="code">{text}</code>
            <IconButton
              icon={copied === text ? 'check' : 'copy'}
              label={copied === text ? 'Copied' : 'Copy'}
              action="copySnippet"
              onClick={() => copy(text)}
            />
          </div>
        </figure>
      ))}
    </>
  );
}
