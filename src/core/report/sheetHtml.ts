// The auditor's overview, on paper.
import type { AuditAnswer, AuditSection, CoveragePicture, Phrase, Word } from '../audit/sheet';
import { plural } from '../text/visible';
import { formatMinute, formatTimeIn, ticksBetween } from '../zones';
import { table, tag, type HtmlContent } from './markup';

const LANES_ON_A_PAGE = 16;
/** A name of up to this length is not broken across lines. */
const SHORT_NAME = 28;

function wordHtml(word: Word, zone?: string): HtmlContent {
  if (typeof word === 'string') return word;
  switch (word.kind) {
    case 'figure':
    case 'row':
      return tag('span', word.text, 'whole');
    case 'time':
      return tag('time', formatMinute(word.time, zone), { datetime: formatTimeIn(word.time, zone) });
    case 'quote':
      return tag('bdi', word.text, 'quote');
    case 'name':
      return word.full
        ? tag('code', word.text, { title: word.full, class: word.text.length > SHORT_NAME ? 'long' : 'whole' })
        : tag('bdi', word.text, word.text.length > SHORT_NAME ? '' : 'short');
  }
}

const phraseHtml = (words: Phrase, zone?: string): HtmlContent => words.map((word) => wordHtml(word, zone));

export function answersHtml(answers: readonly AuditAnswer[], zone?: string): HtmlContent {
  const answerHtml = ({ question, brief, statements }: AuditAnswer) => {
    const lines = statements.map(({ words, tone }) => tag('li', phraseHtml(words, zone), tone));
    return tag('section', [tag('h2', [question, brief && tag('span', ` ${brief}`)]), tag('ul', lines)]);
  };
  return tag('div', answers.map(answerHtml), 'answers');
}

export function pictureHtml({ from, to, lanes, omitted, legend }: CoveragePicture, zone?: string): HtmlContent {
  const share = (length: number) => `${((100 * length) / (to - from)).toFixed(2)}%`;
  const at = (time: number) => `left:${share(time - from)}`;
  const ticks = ticksBetween(from, to, zone);
  const lane = (name: string, track: HtmlContent, className = 'lane') =>
    tag('div', [tag('bdi', name), tag('div', track, 'track')], className);
  const left = omitted + Math.max(0, lanes.length - LANES_ON_A_PAGE);
  const drawn = lanes.slice(0, LANES_ON_A_PAGE).map(({ name, marks }) =>
    lane(name, [
      ticks.map(({ time }) => tag('i', '', { class: 'tick', style: at(time) })),
      marks.map(({ kind, label, title, ...span }) =>
        tag('bdi', label, {
          class: `mark is-${kind}`,
          title,
          style: `${at(span.from)};width:${share(span.to - span.from)}`,
        }),
      ),
    ]),
  );
  const labels = ticks.map(({ time, label }) => tag('span', label, { style: at(time) }));
  const keys = legend.map(({ kind, text }) => tag('span', [tag('i', '', `mark is-${kind}`), text]));
  return tag('figure', [
    tag('h2', 'Coverage'),
    drawn,
    lane('', labels, 'lane axis'),
    tag('figcaption', [keys, left > 0 && tag('span', `${plural(left, 'more lane')} did not fit.`)]),
  ]);
}

export function sectionHtml({ title, caption, tables }: AuditSection, zone?: string): HtmlContent {
  const cells = (row: Phrase[]) => row.map((words) => phraseHtml(words, zone));
  return [
    tag('h2', title),
    tag('p', caption, 'quiet'),
    tables.map(({ title, columns, rows, total, omitted }) => [
      table({ title, columns, rows: rows.map(cells), total: total && cells(total) }),
      omitted > 0 && tag('p', `${plural(omitted, 'more row')} can be had from the CSV.`, 'quiet'),
    ]),
  ];
}
