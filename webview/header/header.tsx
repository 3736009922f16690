import { formatCount } from '../../src/core/text/visible';
import type { Action, Overview, Progress, Query } from '../../src/protocol';
import { Twisty } from '../common/disclosure';
import { Findings, isProblem } from '../common/findings';
import { useSaved } from '../common/hooks';
import { Icon } from '../common/icon';
import { CHECKING, VERDICTS, type Look } from '../common/labels';
import { Notice } from '../common/notice';
import { Facts } from '../common/status';
import { ActionBar, ActionButton } from './actions';
import { Ingredients } from './ingredients';
import { Proof } from './proof';

const TOOLBAR: Action[] = ['addFiles', 'addResponses', 'expectHead', 'exportReport', 'verifyAgain', 'openAsText'];
const WAYS_OUT: Action[] = ['openAsText', 'verifyAgain'];
const WHAT_IS_READ = 'Receipt Inspector reads signed receipts, their logs and audit packs, and exports of agent runs.';

interface Props {
  overview: Overview;
  query: Query;
  onRefine(change: Query): void;
}

export function Header({ overview, query, onRefine }: Props) {
  const [isOpen, setOpen] = useSaved('proofOpen', false);
  const { state, verdict, tone, headline, advice, findings } = overview;
  const look = lookOf(overview);
  const suggested: Action[] = overview.suggested.filter((action) => action !== 'cancel');
  const problems = findings
    // The headline and the facts already count the responses that are missing.
    .filter(({ code }) => code !== 'responses')
    .filter(isProblem)
    .map((finding) => (finding.advice === advice ? { ...finding, advice: undefined } : finding));
  const hasTools = state !== 'unreadable' || overview.ingredients.some(({ kind }) => kind === 'lost');
  const hasResults = state === 'done' || findings.length + overview.signers.length + overview.counts.length > 0;
  return (
    <header class={`header ${look.tone}`}>
      <div class="summary">
        <div class="statement" role="status" aria-busy={state === 'working'}>
          <span
            class="status badge large toned"
            title={look.hint}
            data-testid="verdict"
            data-verdict={verdict}
            data-tone={tone}
            data-state={state}
          >
            <Icon name={look.icon} />
            <span>{look.label}</span>
          </span>
          <h1 data-testid="headline">{headline}</h1>
        </div>
        {hasTools && <ActionBar actions={TOOLBAR.filter((action) => !suggested.includes(action))} />}
      </div>
      <div class="header-body">
        {state === 'working' && <Working progress={overview.progress} />}
        {(advice || suggested.length > 0) && (
          <div class="advice">
            {advice && <p data-testid="advice">{advice}</p>}
            <div class="buttons">
              {suggested.map((action, index) => (
                <ActionButton key={action} action={action} primary={index === 0} />
              ))}
            </div>
          </div>
        )}
        {state === 'done' && overview.limits.length > 0 && (
          <p class="muted limits" data-testid="limits">
            {overview.limits.join(' ')}
          </p>
        )}
        <Ingredients ingredients={overview.ingredients} />
        <Findings findings={problems} limit={2} />
        {hasResults && (
          <>
            <div class="tally">
              <Counts overview={overview} query={query} onRefine={onRefine} />
              <Twisty isOpen={isOpen} action="toggleProof" onToggle={() => setOpen(!isOpen)}>
                Checks, signers and chains
              </Twisty>
            </div>
            {isOpen ? (
              <Proof overview={overview} />
            ) : (
              <div class="brief-facts">
                <Facts facts={overview.facts} layout="inline" />
              </div>
            )}
          </>
        )}
      </div>
    </header>
  );
}

function lookOf({ state, verdict, tone, isEmpty }: Overview): Look {
  if (isEmpty) return { label: 'Empty', icon: 'inbox', tone };
  if (state === 'unreadable') return { label: 'Unreadable', icon: 'circle-slash', tone };
  if (verdict) return VERDICTS[verdict];
  if (state === 'working') return { ...CHECKING, icon: 'loading', tone };
  return { label: state === 'cancelled' ? 'Cancelled' : 'No verdict', icon: 'debug-stop', tone };
}

function Working({ progress }: { progress?: Progress }) {
  const { label = 'Working', done = 0, total = 0 } = progress ?? {};
  return (
    <div class="working" data-testid="progress">
      {total > 0 ? <progress aria-label={label} value={done} max={total} /> : <progress aria-label={label} />}
      <span class="muted">
        {label}
        {total > 0 && ` · ${Math.floor((100 * done) / total)}%`}
      </span>
      <ActionButton action="cancel" />
    </div>
  );
}

function Counts({ overview, query, onRefine }: Props) {
  const counts = overview.counts.filter(({ count }) => count > 0);
  return (
    <div class="counts" role="group" aria-label="Filter by verdict">
      {counts.map(({ value, count }) => (
        <button
          key={value}
          type="button"
          class="toggle"
          title={`${VERDICTS[value].hint} Click to show only these.`}
          aria-pressed={query.verdict === value}
          data-testid="count"
          data-verdict={value}
          onClick={() => onRefine({ verdict: query.verdict === value ? undefined : value })}
        >
          <Icon name={VERDICTS[value].icon} tone={VERDICTS[value].tone} />
          {`${formatCount(count)} ${VERDICTS[value].label.toLowerCase()}`}
        </button>
      ))}
    </div>
  );
}

export function Unreadable({ overview: { suggested } }: { overview: Overview }) {
  return (
    <Notice icon="file" title="Nothing was checked" text={WHAT_IS_READ}>
      {WAYS_OUT.filter((action) => !suggested.includes(action)).map((action) => (
        <ActionButton key={action} action={action} />
      ))}
    </Notice>
  );
}
