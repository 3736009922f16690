import './policy.css';
import { plural } from '../../src/core/text/visible';
import type { PolicyDetail, QuotedRule } from '../../src/protocol';
import { Button, LinkButton } from '../common/controls';
import type { Look } from '../common/labels';
import { Status } from '../common/status';
import { command } from '../host';

const STANDINGS: Record<PolicyDetail['standing'], Look> = {
  proved: { label: 'Proved', icon: 'verified', tone: 'info' },
  unproved: { label: 'Not proved', icon: 'unverified', tone: 'warning' },
  replayed: { label: 'Replayed, not signed', icon: 'debug-restart', tone: 'warning' },
  changed: { label: 'Policy changed', icon: 'diff', tone: 'warning' },
  absent: { label: 'Policy not found', icon: 'question', tone: 'neutral' },
};

export function PolicyView({ policy: { standing, text, rules, canOpen }, row }: { policy: PolicyDetail; row: string }) {
  const goTo = (rule: number) => command('goToRule', { row, rule });
  return (
    <section class="policy" data-testid="policy" data-standing={standing}>
      <h3 class="policy-head">
        {rules.length > 1 ? 'Rules' : 'Rule'}
        <Status look={STANDINGS[standing]} />
        {canOpen && (
          <LinkButton action="openPolicy" onClick={() => goTo(0)}>
            Open Policy
          </LinkButton>
        )}
      </h3>
      {rules.map((rule, index) => (
        <RuleQuote rule={rule} onGoTo={() => goTo(index)} />
      ))}
      <p class={rules.length > 0 ? 'muted' : undefined}>{text}</p>
    </section>
  );
}

function RuleQuote({ rule, onGoTo }: { rule: QuotedRule; onGoTo(): void }) {
  const { name, place, line, lines, omittedLines, failure } = rule;
  return (
    <figure class="rule" data-testid="rule">
      <figcaption>
        <span>
          <bdi class="rule-name">{name}</bdi> <bdi class="muted">{place}</bdi>
        </span>
        <Button primary action="goToRule" onClick={onGoTo}>
          Go to Rule
        </Button>
      </figcaption>
      <div class="rule-text">
        {lines.map((text, at) => (
          <>
            <span class="line-number" aria-hidden="true">
              {line + at}
            </span>
            <code>{text}</code>
          </>
        ))}
      </div>
      {omittedLines > 0 && <p class="muted">{plural(omittedLines, 'more line')} not shown</p>}
      {failure && <p class="toned warning">It fails: {failure}</p>}
    </figure>
  );
}
