import { useState } from 'preact/hooks';
import { formatCount } from '../../src/core/text/visible';
import type { Ingredient } from '../../src/protocol';
import { IconButton } from '../common/controls';
import { Icon } from '../common/icon';
import { TONE_ICONS } from '../common/labels';
import { useFirstFew } from '../common/useFirstFew';
import { command } from '../host';
import './ingredients.css';

const ICONS: Record<Ingredient['kind'], string> = {
  file: 'file',
  folder: 'folder',
  text: 'selection',
  responses: 'file-binary',
  head: 'pin',
  baseline: 'git-compare',
  excerpt: 'fold',
  trust: 'workspace-trusted',
  lost: 'history',
};

/** What the timeline is made of. Only files with nothing to report are ever folded away. */
export function Ingredients({ ingredients }: { ingredients: Ingredient[] }) {
  const [openId, setOpenId] = useState<string>();
  const plain = ingredients.filter(({ kind, tone }) => tone === 'neutral' && (kind === 'file' || kind === 'folder'));
  const [firstFew, more] = useFirstFew(plain, 4);
  const folded = new Set(plain.slice(firstFew.length));
  const open = ingredients.find(({ id }) => id === openId);
  if (ingredients.length === 0) return null;
  return (
    <>
      <ul class="ingredients" aria-label="What this timeline is made of">
        {ingredients
          .filter((ingredient) => !folded.has(ingredient))
          .map((ingredient) => (
            <Chip
              key={ingredient.id}
              ingredient={ingredient}
              isOpen={ingredient === open}
              onToggle={() => setOpenId(ingredient === open ? undefined : ingredient.id)}
            />
          ))}
        {more && <li>{more}</li>}
      </ul>
      {open?.members && <Members key={open.id} {...open.members} />}
    </>
  );
}

function Chip({ ingredient, isOpen, onToggle }: { ingredient: Ingredient; isOpen: boolean; onToggle(): void }) {
  const { id, kind, label, hint, role, tone, members, isRequired } = ingredient;
  const text = (
    <>
      <Icon name={TONE_ICONS[tone] ?? ICONS[kind]} tone={tone} />
      <bdi>{label}</bdi>
      {role && <span class={`role toned ${tone}`}>{role}</span>}
    </>
  );
  return (
    <li class={`ingredient ${tone}`} data-testid="ingredient" data-kind={kind} data-tone={tone}>
      {members ? (
        <button type="button" title={hint} aria-expanded={isOpen} data-action="showMembers" onClick={onToggle}>
          {text}
          <Icon name={isOpen ? 'chevron-up' : 'chevron-down'} />
        </button>
      ) : (
        <span title={hint}>{text}</span>
      )}
      {!isRequired && (
        <IconButton
          icon="close"
          label={`Remove from the timeline: ${label}`}
          action="removeIngredient"
          onClick={() => command('removeIngredient', { id })}
        />
      )}
    </li>
  );
}

function Members({ count, first }: NonNullable<Ingredient['members']>) {
  return (
    <ul class="members" tabIndex={0} aria-label="Its files">
      {first.map(({ label, role }) => (
        <li data-testid="member">
          <bdi>{label}</bdi> <span class="muted">{role}</span>
        </li>
      ))}
      {count > first.length && <li class="muted">and {formatCount(count - first.length)} more</li>}
    </ul>
  );
}
