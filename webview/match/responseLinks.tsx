import { useState } from 'preact/hooks';
import { formatCount, plural } from '../../src/core/text/visible';
import type { Overview } from '../../src/protocol';
import { LinkButton } from '../common/controls';
import { useQuestion } from '../common/hooks';
import type { Answer } from '../common/latestAnswer';
import { command, host } from '../host';

const FIRST = 6;
const MORE = 400;

export function ResponseLink({ label }: { label: string }) {
  return (
    <LinkButton action="openResponseFile" onClick={() => command('openResponseFile', { label })}>
      <bdi class="response-link">{label}</bdi>
    </LinkButton>
  );
}

/** The supplied files that no digest matches. The overview names the first few, and the rest are asked for. */
export function UnclaimedFiles({ overview: { unclaimed, revision } }: { overview: Overview }) {
  const [count, setCount] = useState(FIRST);
  const [answer, setAnswer] = useState<Answer<string[]>>();
  const isAsked = unclaimed !== undefined && Math.min(count, unclaimed.count) > unclaimed.names.length;
  const ask = (signal: AbortSignal) => host.call('unclaimedFiles', { count }, { signal });
  useQuestion(isAsked ? { subject: 'unclaimed', version: `${revision},${count}`, ask } : undefined, setAnswer);
  if (!unclaimed) return null;
  const labels = ((isAsked && answer?.value) || unclaimed.names).slice(0, count);
  const left = unclaimed.count - labels.length;
  return (
    <section data-testid="unclaimed">
      <h2>{plural(unclaimed.count, 'file')} that no receipt binds</h2>
      <ul class="entries">
        {labels.map((label) => (
          <li key={label}>
            <ResponseLink label={label} />
          </li>
        ))}
      </ul>
      {left > 0 && (
        <p>
          <LinkButton action="showMore" onClick={() => setCount(count + MORE)}>
            {left > MORE ? `Show ${MORE} more of ${formatCount(left)}` : `Show ${left} more`}
          </LinkButton>
        </p>
      )}
    </section>
  );
}
