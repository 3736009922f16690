import type { MatchAnswer, MatchResult, MatchState } from '../../src/protocol';
import { Button, LinkButton } from '../common/controls';
import { Icon } from '../common/icon';
import type { Look } from '../common/labels';
import { Status } from '../common/status';
import { ActionButton } from '../header/actions';
import { command } from '../host';
import { describeDigest, Receipts } from './receipts';

const RESULTS: Record<MatchResult, { label: string; icon: string }> = {
  match: { label: 'Match', icon: 'pass-filled' },
  'part-match': { label: 'Part match', icon: 'diff-modified' },
  ambiguous: { label: 'Ambiguous', icon: 'question' },
  mismatch: { label: 'Mismatch', icon: 'error' },
  'no-digest': { label: 'No digest', icon: 'dash' },
};

const UNANSWERED: Record<'working' | 'failed', Look> = {
  working: { label: 'Checking', icon: 'ellipsis', tone: 'neutral' },
  failed: { label: 'Not checked', icon: 'warning', tone: 'warning' },
};

export function Match({ match }: { match: MatchState }) {
  if (match.state !== 'done') {
    const look = UNANSWERED[match.state];
    return (
      <main class="match" data-testid="match" data-result={match.state} data-tone={look.tone}>
        <Statement look={look} headline={match.text} suggested={[]} />
      </main>
    );
  }
  const { answer, isUnsaved } = match;
  const { result, tone, standing, headline, notes, nonconformance, receipts, others, suggested } = answer;
  const look = { ...RESULTS[result], tone };
  // The tick is kept for a match that proves something.
  if (result === 'match' && standing !== 'proved') look.icon = 'warning';
  return (
    <main class="match" data-testid="match" data-result={result} data-tone={tone}>
      <Statement look={look} headline={headline} suggested={suggested} />
      <div class="match-body">
        <Digests answer={answer} isUnsaved={isUnsaved} />
        {notes.length > 0 && (
          <ul class="next-steps" data-testid="notes">
            {notes.map((note) => (
              <li>
                <Icon name="info" />
                <span>{note}</span>
              </li>
            ))}
          </ul>
        )}
        {nonconformance && (
          <section class="card" data-testid="fix">
            <h2>For the producer</h2>
            <p>{nonconformance.finding}</p>
            <p class="strong">{nonconformance.fix}</p>
          </section>
        )}
        {answer.hasCanonicalForm && (
          <div class="buttons">
            <Button action="openCanonicalForm" onClick={() => command('openCanonicalForm', null)}>
              Open the Form That Was Hashed
            </Button>
          </div>
        )}
        <Receipts title="This file belongs to" receipts={others} testId="others" />
        <Receipts
          title={result === 'mismatch' ? 'Compared with' : receipts.count === 1 ? 'Receipt' : 'Receipts'}
          receipts={receipts}
          testId="receipts"
        />
      </div>
    </main>
  );
}

function Statement({ look, headline, suggested }: { look: Look } & Pick<MatchAnswer, 'headline' | 'suggested'>) {
  return (
    <header class={`header ${look.tone}`}>
      <div class="statement" role="status">
        <Status look={look} kind="badge large" />
        <h1 data-testid="headline">{headline}</h1>
      </div>
      <div class="buttons">
        {suggested.map((action, index) => (
          <ActionButton key={action} action={action} primary={index === 0} />
        ))}
        <ActionButton key="verifyAgain" action="verifyAgain" />
      </div>
    </header>
  );
}

function Digests({ answer, isUnsaved }: { answer: MatchAnswer; isUnsaved: boolean }) {
  const { response, form, digest, given, receipts, result } = answer;
  const [receipt] = receipts.shown;
  const carried = given ?? receipt?.value;
  return (
    <div class="digests">
      <section class="card">
        <h2>{result === 'part-match' ? 'Part of this file' : 'This file'}</h2>
        <p data-testid="response">
          <LinkButton action="openResponse" onClick={() => command('openResponse', null)}>
            <bdi class="strong">{response}</bdi>
          </LinkButton>
          {isUnsaved && <span class="muted"> as it is in the editor, unsaved</span>}
        </p>
        {digest && <Digest value={digest} testId="file-digest" />}
        {form && (
          <p class="muted" data-testid="form">
            Hashed as {form}
          </p>
        )}
      </section>
      {carried && digest && (
        <>
          <span class="relation" role="img" aria-label={carried === digest ? 'equals' : 'differs from'}>
            {carried === digest ? '=' : '≠'}
          </span>
          <section class="card">
            <h2>{receipt ? 'In the receipt' : 'Given by you'}</h2>
            <bdi class="strong">{receipt?.title ?? 'A bare digest'}</bdi>
            <Digest value={carried} testId="receipt-digest" />
            <p class="muted">{receipt ? describeDigest(receipt) : 'No signature stands behind it'}</p>
          </section>
        </>
      )}
    </div>
  );
}

function Digest({ value, testId }: { value: string; testId: string }) {
  return (
    <bdi class="code hash" data-testid={testId}>
      {value}
    </bdi>
  );
}
