import type { ComponentChildren } from 'preact';
import { plural } from '../../src/core/text/visible';
import type { ChainSummary, Overview, SignerSummary } from '../../src/protocol';
import { Checks } from '../common/findings';
import { Icon } from '../common/icon';
import { Facts } from '../common/status';
import { useFirstFew } from '../common/useFirstFew';
import { UnclaimedFiles } from '../match/responseLinks';
import { ActionButton } from './actions';

/** Everything behind the file's verdict. */
export function Proof({ overview }: { overview: Overview }) {
  const { facts, findings, signers, chains } = overview;
  return (
    <div class="proof" data-testid="proof">
      <section>
        <h2>Evidence</h2>
        <Facts facts={facts} layout="table" />
      </section>
      {findings.length > 0 && (
        <section>
          <h2>Checks of whole files</h2>
          <Checks findings={findings} />
        </section>
      )}
      <section>
        <h2>Signers</h2>
        <Entries items={signers} draw={drawSigner} none="No signer is known." />
        <div class="buttons">
          <ActionButton action="trustKeys" />
          <ActionButton action="trustTime" />
          {signers.some(({ trusted }) => !trusted) && <ActionButton action="trustThumbprint" />}
          {signers.some(({ trusted }) => trusted) && <ActionButton action="nameIssuer" />}
        </div>
      </section>
      <section>
        <h2>Chains</h2>
        <Entries items={chains} draw={drawChain} none="No chain was found." />
        {chains.length > 0 && (
          <>
            <p class="muted">A chain cannot show that its tail was cut. Compare its head with one from elsewhere.</p>
            <div class="buttons">
              <ActionButton action="expectHead" />
            </div>
          </>
        )}
      </section>
      <UnclaimedFiles overview={overview} />
    </div>
  );
}

function Entries<Item>({ items, draw, none }: { items: Item[]; draw(item: Item): ComponentChildren; none: string }) {
  const [shown, more] = useFirstFew(items, 6);
  if (items.length === 0) return <p class="muted">{none}</p>;
  return (
    <div>
      <ul class="entries">
        {shown.map((item) => (
          <li>{draw(item)}</li>
        ))}
      </ul>
      {more}
    </div>
  );
}

function drawSigner({ name, algorithm, thumbprint, trusted, standing, receipts }: SignerSummary) {
  return (
    <div data-testid="signer" data-trusted={String(trusted)}>
      <Icon name={trusted ? 'workspace-trusted' : 'workspace-unknown'} /> <bdi class="strong">{name}</bdi>
      <p>{[standing, algorithm, plural(receipts, 'receipt')].join(' · ')}</p>
      <Hash label="Thumbprint" value={thumbprint} />
    </div>
  );
}

function drawChain({ name, length, firstSeq, lastSeq, head, fromStart }: ChainSummary) {
  const numbers = firstSeq === undefined ? [] : [`seq ${firstSeq} to ${lastSeq ?? firstSeq}`];
  const start = fromStart ? 'from its first receipt' : 'earlier receipts not supplied';
  return (
    <div data-testid="chain">
      <Icon name="link" /> <bdi class="strong">{name}</bdi>
      <p>{[plural(length, 'receipt'), ...numbers, start].join(' · ')}</p>
      <Hash label="Head" value={head} />
    </div>
  );
}

function Hash({ label, value }: { label: string; value: string }) {
  return (
    <p class="muted">
      {label} <bdi class="code hash">{value}</bdi>
    </p>
  );
}
