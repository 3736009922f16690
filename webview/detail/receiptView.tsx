import { formatCount } from '../../src/core/text/visible';
import type { ReceiptDetail } from '../../src/protocol';
import { IconButton } from '../common/controls';
import { Disclosure } from '../common/disclosure';
import { Checks } from '../common/findings';
import { Icon } from '../common/icon';
import { VERDICTS, type Look } from '../common/labels';
import { Facts, Status } from '../common/status';
import { command } from '../host';
import { Fields } from '../text/markedText';

export function ReceiptView({ receipt, pending }: { receipt: ReceiptDetail; pending: Look }) {
  const { title, role, verdict, summary, facts, checks, signatureHolds, signed, unsigned, place } = receipt;
  return (
    <section class="card" data-testid="receipt" data-verdict={verdict}>
      <div class="card-head">
        <h3>
          <bdi>{title}</bdi> <bdi class="muted">{role}</bdi>
        </h3>
        <Status look={verdict ? VERDICTS[verdict] : pending} kind="badge" />
        <IconButton
          icon="go-to-file"
          label={`Go to Source: ${title}`}
          action="revealReceipt"
          onClick={() => command('reveal', { place })}
        />
      </div>
      <p>{summary}</p>
      <Facts facts={facts} layout="table" />
      <Checks findings={checks} />
      {signed.length > 0 && (
        <Disclosure
          startsOpen
          testId={signatureHolds ? 'signed-members' : 'claimed-members'}
          summary={<SignedHeading holds={signatureHolds} count={signed.length} />}
        >
          {!signatureHolds && verdict === 'unverifiable' && <p class="muted">Nothing proves or disproves these.</p>}
          <Fields fields={signed} />
        </Disclosure>
      )}
      {unsigned.length > 0 && (
        <Disclosure
          startsOpen={signed.length === 0}
          testId="unsigned-members"
          summary={`Unsigned members (${formatCount(unsigned.length)})`}
        >
          <p class="muted">The receipt’s signature does not cover these.</p>
          <Fields fields={unsigned} />
        </Disclosure>
      )}
    </section>
  );
}

function SignedHeading({ holds, count }: { holds: boolean; count: number }) {
  if (holds) return <>Signed members ({formatCount(count)})</>;
  return (
    <span class="toned warning">
      <Icon name="warning" /> Members ({formatCount(count)}): claimed, and not shown to be signed
    </span>
  );
}
