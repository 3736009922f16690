import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { plural } from '../../src/core/text/visible';
import type { AuditAnswer, AuditSheet, AuditTable, Overview, Phrase } from '../../src/protocol';
import { useQuestion } from '../common/hooks';
import { Icon } from '../common/icon';
import { TONE_ICONS } from '../common/labels';
import type { Answer } from '../common/latestAnswer';
import { Notice } from '../common/notice';
import { useFirstFew } from '../common/useFirstFew';
import { host } from '../host';
import { ReaderContext, Words, type SheetReader } from './phrase';
import { Picture } from './picture';

/** Kept while the timeline is shown, so that coming back from a figure's rows returns to that figure. */
let scrollTop = 0;

export function AuditView({ overview: { state, revision }, ...reader }: SheetReader & { overview: Overview }) {
  const [answer, setAnswer] = useState<Answer<AuditSheet | undefined>>();
  const page = useRef<HTMLDivElement>(null);
  const ask = (signal: AbortSignal) => host.call('audit', null, { signal });
  useQuestion(state === 'done' ? { subject: 'audit', version: revision, ask } : undefined, setAnswer);
  const sheet = answer?.value;
  useLayoutEffect(() => page.current?.scrollTo(0, scrollTop), [sheet === undefined]);

  if (state === 'cancelled') return <Notice icon="debug-stop" title="There is no overview until the checks have run" />;
  if (answer?.error) return <Notice icon="error" title="The overview could not be made" text={answer.error} />;
  if (!sheet) return <Notice icon="loading" title="The overview follows once the checks have run" />;
  const { answers, picture, sections } = sheet;
  return (
    <ReaderContext.Provider value={reader}>
      <div
        ref={page}
        class="audit"
        role="tabpanel"
        aria-label="Overview"
        aria-busy={state === 'working'}
        data-testid="audit"
        onScroll={({ currentTarget }) => (scrollTop = currentTarget.scrollTop)}
      >
        <div class="answers">{answers.map(drawAnswer)}</div>
        <p class="muted">Times are those that the records claim, in {reader.zone ?? 'UTC'}.</p>
        {picture && (
          <section>
            <h2>Coverage</h2>
            <Picture picture={picture} />
          </section>
        )}
        {sections.map(({ id, title, caption, tables }) => (
          <section key={id} data-testid={`audit-${id}`}>
            <h2>{title}</h2>
            <p class="muted">{caption}</p>
            <div class="tables">
              {tables.map((table) => (
                <Table key={table.id} table={table} />
              ))}
            </div>
          </section>
        ))}
      </div>
    </ReaderContext.Provider>
  );
}

function drawAnswer({ id, question, brief, statements }: AuditAnswer) {
  return (
    <section key={id} class="card" data-testid={`answer-${id}`}>
      <h2>
        {question} <span>{brief}</span>
      </h2>
      <ul>
        {statements.map(({ words, tone }) => (
          <li>
            <Icon name={(tone && TONE_ICONS[tone]) ?? 'circle-small-filled'} tone={tone ?? 'neutral'} />
            <p>
              <Words words={words} />
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Table({ table: { id, title, columns, rows, total, omitted } }: { table: AuditTable }) {
  const [shown, more] = useFirstFew(rows, 12);
  const alignment = (at: number) => (columns[at]?.isNumeric ? 'numeric' : undefined);
  const drawRow = (cells: Phrase[]) => (
    <tr>
      {cells.map((words, at) => (
        <td class={alignment(at)}>
          <Words words={words} />
        </td>
      ))}
    </tr>
  );
  return (
    <div class={columns.filter(({ isNumeric }) => !isNumeric).length > 3 ? 'table wide' : 'table'}>
      <table data-testid={`table-${id}`}>
        <caption>{title}</caption>
        <thead>
          <tr>
            {columns.map(({ title }, at) => (
              <th class={alignment(at)}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>{shown.map(drawRow)}</tbody>
        {total && rows.length > 1 && <tfoot>{drawRow(total)}</tfoot>}
      </table>
      {more || (omitted > 0 && <p class="muted">{plural(omitted, 'more row')} can be had from the CSV.</p>)}
    </div>
  );
}
