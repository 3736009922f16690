import type { RefObject } from 'preact';
import { formatCount, plural } from '../../src/core/text/visible';
import type { Overview, Query } from '../../src/protocol';
import { IconButton, LinkButton } from '../common/controls';
import { useSaved } from '../common/hooks';
import { Icon } from '../common/icon';
import { countChoices, Pickers } from './pickers';
import { isFiltered, NO_FILTERS } from './query';

interface Props {
  overview: Overview;
  query: Query;
  total?: number;
  searchRef: RefObject<HTMLInputElement | null>;
  onRefine(change: Query): void;
  onDenial(direction: 'next' | 'previous'): void;
  onLeaveSearch(): void;
}

export function FilterBar({ overview, query, total, searchRef, onRefine, onDenial, onLeaveSearch }: Props) {
  const [isOpen, setOpen] = useSaved('filtersOpen', false);
  const choices = countChoices(query);
  const isCounted = overview.state === 'done' || overview.denials > 0;
  const onSearchKey = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === 'Escape' && query.search) onRefine({ search: undefined });
    else if (['Escape', 'Enter', 'ArrowDown'].includes(event.key)) onLeaveSearch();
    else return;
    event.preventDefault();
  };
  return (
    <div class="filter-bar" role="search">
      <label class="search">
        <Icon name="search" />
        <input
          ref={searchRef}
          type="text"
          placeholder="Search"
          title="Search (/)"
          aria-label="Search the timeline"
          spellcheck={false}
          data-testid="search"
          value={query.search ?? ''}
          onInput={({ currentTarget }) => onRefine({ search: currentTarget.value })}
          onKeyDown={onSearchKey}
        />
      </label>
      <div class="denials">
        <button
          type="button"
          class="toggle"
          title="Show only denied calls (D)"
          aria-keyshortcuts="D"
          aria-pressed={Boolean(query.deniedOnly)}
          data-testid="denied-only"
          onClick={() => onRefine({ deniedOnly: !query.deniedOnly })}
        >
          <Icon name="circle-slash" tone={overview.denials ? 'bad' : 'neutral'} />
          Denied only {isCounted && <span class="number">{formatCount(overview.denials)}</span>}
        </button>
        <IconButton
          icon="arrow-up"
          label="Previous Denial"
          shortcut="P"
          action="previousDenial"
          disabled={!overview.denials}
          onClick={() => onDenial('previous')}
        />
        <IconButton
          icon="arrow-down"
          label="Next Denial"
          shortcut="N"
          action="nextDenial"
          disabled={!overview.denials}
          onClick={() => onDenial('next')}
        />
      </div>
      <button
        type="button"
        class="toggle"
        title="Filter and group"
        aria-label={choices ? `Filters, ${choices} set` : 'Filters'}
        aria-expanded={isOpen}
        data-action="toggleFilters"
        onClick={() => setOpen(!isOpen)}
      >
        <Icon name={choices ? 'filter-filled' : 'filter'} />
        <span class="wide-only">Filters</span>
        {choices > 0 && <span class="number">{choices}</span>}
      </button>
      <div class={isFiltered(query) ? 'shown' : 'shown wide-only'}>
        <span
          class="muted"
          role="status"
          aria-busy={overview.state === 'working'}
          data-testid="total"
          data-total={total}
        >
          {total !== undefined &&
            plural(total, isFiltered(query) && overview.state === 'done' ? 'matching row' : 'row')}
        </span>
        {isFiltered(query) && (
          <LinkButton action="clearFilters" onClick={() => onRefine(NO_FILTERS)}>
            Clear filters
          </LinkButton>
        )}
      </div>
      {isOpen && <Pickers overview={overview} query={query} onRefine={onRefine} />}
    </div>
  );
}
