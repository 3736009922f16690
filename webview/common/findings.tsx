import { plural } from '../../src/core/text/visible';
import type { Finding } from '../../src/protocol';
import { command } from '../host';
import { IconButton } from './controls';
import { Disclosure } from './disclosure';
import { Icon } from './icon';
import { CHECK_STATES } from './labels';
import { useFirstFew } from './useFirstFew';

export function isProblem({ state }: Finding): boolean {
  return state !== 'pass' && state !== 'note';
}

/** Problems and notes in full, with the passes folded. */
export function Checks({ findings }: { findings: Finding[] }) {
  const passes = findings.filter(({ state }) => state === 'pass');
  return (
    <>
      <Findings findings={findings.filter(({ state }) => state !== 'pass')} />
      {passes.length > 0 && (
        <Disclosure summary={`${plural(passes.length, 'check')} passed`} testId="passes">
          <Findings findings={passes} />
        </Disclosure>
      )}
    </>
  );
}

export function Findings({ findings, limit = 50 }: { findings: Finding[]; limit?: number }) {
  const [shown, more] = useFirstFew(findings, limit);
  if (findings.length === 0) return null;
  return (
    <div class="findings">
      <ul>
        {shown.map((finding) => (
          <FindingItem {...finding} />
        ))}
      </ul>
      {more}
    </div>
  );
}

function FindingItem({ code, title, state, message, advice, place }: Finding) {
  const { label, icon, tone } = CHECK_STATES[state];
  return (
    <li class="finding" data-testid="finding" data-code={code} data-state={state}>
      <span title={label}>
        <Icon name={icon} tone={tone} />
        <span class="spoken">{label}: </span>
      </span>
      <div>
        <strong title={code}>{title}</strong> <bdi>{message}</bdi>
        {advice && <p class="muted">{advice}</p>}
      </div>
      {place && (
        <IconButton
          icon="go-to-file"
          label={`Go to Source: ${title}`}
          action="revealFinding"
          onClick={() => command('reveal', { place })}
        />
      )}
    </li>
  );
}
