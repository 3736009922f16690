import { formatDuration } from '../../src/core/time';
import type { Detail, Passage, Row, Stage } from '../../src/protocol';
import { formatMoment } from '../common/clock';
import { Button, LinkButton } from '../common/controls';
import { Findings, isProblem } from '../common/findings';
import { Icon } from '../common/icon';
import { BASES, RESPONSES, STAGE_STATES, type Look } from '../common/labels';
import { Status } from '../common/status';
import { useFirstFew } from '../common/useFirstFew';
import { command } from '../host';
import { ResponseLink } from '../match/responseLinks';
import { happeningOf, marksOf, verdictOf } from '../list/rowLooks';
import { Flag } from '../list/rowView';
import { Fields } from '../text/markedText';
import { Snippets } from '../text/snippets';
import { PolicyView } from './policyView';
import { ReceiptView } from './receiptView';

export function DetailView({ detail, pending }: { detail: Detail; pending: Look }) {
  const { row, answer, stages, advice, passages, hasDigest, place } = detail;
  const [receipts, moreReceipts] = useFirstFew(detail.receipts, 10);
  const tone = row.verdict === 'invalid' ? 'bad' : happeningOf(row).tone;
  // The receipts come last, but what is wrong with them must not need scrolling to.
  const problems = receipts
    .flatMap(({ checks }) => checks)
    .filter((check) => isProblem(check) && !answer.includes(check.message));
  // Where nothing stopped the call, its arguments and result matter more than its path.
  const isUneventful = stages.every(({ state }) => state === 'passed' || state === 'skipped');
  const path = stages.length > 0 && (
    <section>
      <h3>Path</h3>
      <ol class="stages">{stages.map(drawStage)}</ol>
    </section>
  );
  return (
    <>
      <h2 class="subject">
        <bdi>{row.title}</bdi>
      </h2>
      <p id="answer" class={`answer ${tone}`} data-testid="answer">
        {answer}
      </p>
      <Standing row={row} pending={pending} />
      <Findings findings={problems} limit={2} />
      {detail.policy && <PolicyView policy={detail.policy} row={row.id} />}
      <div class="buttons detail-actions">
        {hasDigest && (
          <Button
            primary={row.response !== undefined}
            action="verifyResponse"
            onClick={() => command('verifyResponse', { row: row.id })}
          >
            Verify Against Response…
          </Button>
        )}
        <LinkButton action="copyMarkdown" onClick={() => command('copyMarkdown', { row: row.id })}>
          Copy as Markdown
        </LinkButton>
        {place && (
          <LinkButton action="reveal" onClick={() => command('reveal', { place })}>
            Go to Source
          </LinkButton>
        )}
      </div>
      {!isUneventful && path}
      {advice.length > 0 && (
        <section data-testid="next-steps">
          <h3>What to do</h3>
          <ul class="next-steps">
            {advice.map((text) => (
              <li>
                <Icon name="arrow-small-right" />
                <span>{text}</span>
              </li>
            ))}
          </ul>
          {detail.snippets && <Snippets snippets={detail.snippets} />}
        </section>
      )}
      {passages.map(drawPassage)}
      {isUneventful && path}
      {receipts.map((receipt) => (
        <ReceiptView receipt={receipt} pending={pending} />
      ))}
      {moreReceipts}
    </>
  );
}

function Standing({ row, pending }: { row: Row; pending: Look }) {
  const verdict = verdictOf(row, pending);
  const circumstances = [formatMoment(row.time), row.duration !== undefined && formatDuration(row.duration), row.agent];
  return (
    <>
      <div class="standing">
        <Status look={happeningOf(row)} />
        {row.basis && <Status look={BASES[row.basis]} kind="basis" />}
        {verdict && <Status look={verdict} />}
        {row.response && <Status look={RESPONSES[row.response]} />}
        {row.flag && <Flag text={row.flag} />}
        {marksOf(row).map((mark) => (
          <Status look={mark} />
        ))}
      </div>
      <p class="circumstances muted">
        {circumstances.filter(Boolean).map((text) => (
          <bdi>{text}</bdi>
        ))}
      </p>
    </>
  );
}

function drawStage({ title, state, text, basis, facts }: Stage) {
  const { label, icon, tone } = STAGE_STATES[state];
  return (
    <li class="stage" data-testid="stage" data-state={state} data-basis={basis}>
      <Icon name={icon} tone={tone} />
      <div>
        <div class="stage-head">
          <strong>{title}</strong>
          <span class={`toned ${tone}`}>{label}</span>
          {basis && <Status look={BASES[basis]} kind="basis" />}
        </div>
        <p>{text}</p>
        {facts && facts.length > 0 && <Fields fields={facts} />}
      </div>
    </li>
  );
}

function drawPassage({ title, caption, fields, file }: Passage) {
  return (
    <section data-testid="passage">
      <h3>
        {title} {file !== undefined && <ResponseLink label={file} />}
      </h3>
      {caption && <p class="muted">{caption}</p>}
      <Fields fields={fields} />
    </section>
  );
}
