import { formatCount } from '../../src/core/text/visible';
import type { MatchedReceipt, ReceiptList } from '../../src/protocol';
import { formatMoment } from '../common/clock';
import { Button, LinkButton } from '../common/controls';
import { Icon } from '../common/icon';
import { VERDICTS, type Look } from '../common/labels';
import { Status } from '../common/status';
import { command } from '../host';

const BROKEN_SEAL: Look = { label: 'In a pack with a broken seal', icon: 'error', tone: 'bad' };

export function describeDigest({ digest, signed, verdict }: MatchedReceipt): string {
  const subject = digest === 'result' ? 'the result' : 'the arguments, not of the response';
  if (verdict === 'invalid') return `Digest of ${subject}, in an invalid receipt`;
  return `${signed ? 'Signed' : 'Unsigned'} digest of ${subject}`;
}

export function Receipts({ title, receipts, testId }: { title: string; receipts: ReceiptList; testId: string }) {
  const { shown, count } = receipts;
  if (count === 0) return null;
  return (
    <section data-testid={testId}>
      <h2>{title}</h2>
      {shown.map(drawReceipt)}
      {count > shown.length && (
        <p>
          <LinkButton action="showMore" onClick={() => command('showMoreReceipts', null)}>
            Show more of the other {formatCount(count - shown.length)}
          </LinkButton>
        </p>
      )}
    </section>
  );
}

function drawReceipt(receipt: MatchedReceipt) {
  const { title, tool, time, verdict, problem, isSealBroken, digest, signed, body, row } = receipt;
  const isBacked = signed && verdict !== 'invalid';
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
        <Status look={isSealBroken && verdict !== 'invalid' ? BROKEN_SEAL : VERDICTS[verdict]} kind="badge" />
      </div>
      <p class="circumstances muted">
        {[tool, formatMoment(time)].filter(Boolean).map((text) => (
          <bdi>{text}</bdi>
        ))}
      </p>
      {problem && <p>{problem}</p>}
      <p>
        <Icon name={isBacked ? 'lock' : 'unlock'} tone={isBacked ? 'neutral' : 'warning'} /> {describeDigest(receipt)}
      </p>
      <div class="buttons">
        <Button action="openReceipt" onClick={() => command('openReceipt', { body, row })}>
          Show in Timeline
        </Button>
      </div>
    </article>
  );
}
