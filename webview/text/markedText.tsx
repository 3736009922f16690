// The one renderer of untrusted text. Everything from the evidence lands in a text node.
import { useMemo, useState } from 'preact/hooks';
import { plural } from '../../src/core/text/visible';
import type { Field, MarkedText, Piece } from '../../src/protocol';
import { LinkButton } from '../common/controls';
import { Icon } from '../common/icon';
import { useFirstFew } from '../common/useFirstFew';
import { fold, type Folded } from './fold';

const QUOTE_HINT =
  'The text is wrapped as a Shield quote, which tells the model to read it as data and not as instructions.';

export function Fields({ fields }: { fields: Field[] }) {
  const [shown, more] = useFirstFew(fields, 40);
  return (
    <div class="fields">
      <dl>
        {shown.map(({ name, value }) => (
          <div class={name && !value.quotedFrom ? 'field' : 'field whole'} data-testid="field">
            <dt hidden={!name}>
              <bdi>{name.split(/(?<=\.)/).flatMap((part) => [part, <wbr />])}</bdi>
            </dt>
            <dd>
              <Marked text={value} />
            </dd>
          </div>
        ))}
      </dl>
      {more}
    </div>
  );
}

function Marked({ text: { pieces, quotedFrom, omitted } }: { text: MarkedText }) {
  const [isUnfolded, setUnfolded] = useState(false);
  const folded = useMemo(() => fold(pieces), [pieces]);
  const isFolded = folded && !isUnfolded;
  const body = (
    <>
      <div class="marked">{(isFolded ? folded.shown : pieces).map(drawPiece)}</div>
      {omitted && !isFolded && <p class="omitted">{omitted}</p>}
      {folded && (
        <LinkButton action="unfold" onClick={() => setUnfolded(!isUnfolded)}>
          {isUnfolded ? 'Show less' : describeFold(folded)}
        </LinkButton>
      )}
    </>
  );
  if (!quotedFrom) return body;
  return (
    <figure class="quote" data-testid="quote">
      <figcaption title={QUOTE_HINT}>
        <Icon name="quote" /> Untrusted text, quoted from <bdi class="code">{quotedFrom}</bdi>
      </figcaption>
      <blockquote>{body}</blockquote>
      <span class="spoken">End of quote.</span>
    </figure>
  );
}

function describeFold({ hiddenCharacters, hiddenMarks }: Folded): string {
  const marks = hiddenMarks ? `, with ${plural(hiddenMarks, 'mark')}` : '';
  return `Show ${plural(hiddenCharacters, 'more character')}${marks}`;
}

function drawPiece({ kind, text, label, hint }: Piece) {
  if (kind === 'text') return text;
  return (
    <span class={kind === 'escape' ? 'escape' : `chip ${kind}`} title={hint} data-testid="piece" data-kind={kind}>
      {label && <span class="chip-label">{label}</span>}
      <bdi>{text}</bdi>
    </span>
  );
}
