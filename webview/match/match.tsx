import type { MatchAnswer, MatchedReceipt, MatchResult } from '../../src/protocol';
import { formatMoment } from '../common/clock';
import { Button } from '../common/controls';
import { Icon } from '../common/icon';
import { VERDICTS } from '../common/labels';
import { Status } from '../common/status';
import { command } from '../host';

const RESULTS: Record<MatchResult, { label: string; icon: string }> = {
  match: { label: 'Match', icon: 'pass-filled' },
  'part-match': { label: 'Part match', icon: 'diff-modified' },
  ambiguous: { label: 'Ambiguous', icon: 'question' },
  mismatch: { label: 'Mismatch', icon: 'error' },
  'no-digest': { label: 'No digest', icon: 'dash' },
};

export function Match({ answer }: { answer: MatchAnswer }) {
  const { result, tone, headline, notes, receipts, others } = answer;
  const look = { ...RESULTS[result], tone };
  // The tick is kept for a match that proves something.
  if (result === 'match' && tone !== 'good') look.icon = 'warning';
  return (
    <main class="match" data-testid="match" data-result={result} data-tone={tone}>
      <header class={`header ${tone}`}>
        <div class="statement" role="status">
          <Status look={look} kind="badge large" />
          <h1 data-testid="headline">{headline}</h1>
        </div>
      </header>
      <div class="match-body">
        <Digests answer={answer} />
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
        {answer.hasCanonicalForm && (
          <div class="buttons">
            <Button action="openCanonicalForm" onClick={() => command('openCanonicalForm', null)}>
              Open the Form That Was Hashed
            </Button>
          </div>
        )}
        <Receipts title="Other receipts that do bind this file" receipts={others} testId="others" />
        <Receipts
          title={result === 'mismatch' ? 'Compared with' : receipts.length === 1 ? 'Receipt' : 'Receipts'}
          receipts={receipts}
          testId="receipts"
        />
      </div>
    </main>
  );
}

function Digests({ answer: { response, form, digest, receipts, result } }: { answer: MatchAnswer }) {
  const [receipt] = receipts;
  return (
    <div class="digests">
      <section class="card">
        <h2>{result === 'part-match' ? 'Part of this file' : 'This file'}</h2>
        <bdi class="strong">{response}</bdi>
        {digest && (
          <bdi class="code hash" data-testid="file-digest">
            {digest}
          </bdi>
        )}
        {form && (
          <p class="muted" data-testid="form">
            Hashed as: {form}
          </p>
        )}
      </section>
      {receipt && digest && (
        <>
          <span class="relation" role="img" aria-label={result === 'mismatch' ? 'differs from' : 'equals'}>
            {result === 'mismatch' ? '≠' : '='}
          </span>
          <section class="card">
            <h2>In the receipt</h2>
            <bdi class="strong">{receipt.title}</bdi>
            <bdi class="code hash" data-testid="receipt-digest">
              {receipt.value}
            </bdi>
            <p class="muted">{describeDigest(receipt)}</p>
          </section>
        </>
      )}
    </div>
  );
}

function describeDigest({ digest, signed }: MatchedReceipt): string {
  const subject = digest === 'result' ? 'the result' : 'the arguments, not of the response';
  return `${signed ? 'Signed' : 'Unsigned'} digest of ${subject}`;
}

function Receipts({ title, receipts, testId }: { title: string; receipts: MatchedReceipt[]; testId: string }) {
  if (receipts.length === 0) return null;
  return (
    <section data-testid={testId}>
      <h2>{title}</h2>
      {receipts.map(drawReceipt)}
    </section>
  );
}

function drawReceipt(receipt: MatchedReceipt) {
  const { title, tool, time, verdict, problem, digest, value, signed, path, row } = receipt;
  return (
    <article
      class="card"
      data-testid="receipt"
      data-verdict={verdict}
      data-digest={digest}
      data-signed={String(signed)}
    >
      <div class="card-head">
        <h3>
          <bdi>{title}</bdi>
        </h3>
        <Status look={VERDICTS[verdict]} kind="badge" />
      </div>
      <p class="circumstances muted">
        {[tool, formatMoment(time)].filter(Boolean).map((text) => (
          <bdi>{text}</bdi>
        ))}
      </p>
      {problem && <p>{problem}</p>}
      <p>
        <Icon name={signed ? 'lock' : 'unlock'} tone={signed ? 'neutral' : 'warning'} /> {describeDigest(receipt)}{' '}
        <bdi class="code hash muted">{value}</bdi>
      </p>
      {path !== undefined && (
        <div class="buttons">
          <Button action="openReceipt" onClick={() => command('openReceipt', { path, row })}>
            Show in Timeline
          </Button>
        </div>
      )}
    </article>
  );
}
