import type { RefObject } from 'preact';
import { formatCount, plural } from '../../src/core/text/visible';
import type { Overview, Page, Query } from '../../src/protocol';
import {
  Badge,
  Checkbox,
  IconButton,
  LinkButton,
  ProgressRing,
  TextField,
  type TextFieldElement,
} from '../common/controls';
import { useSaved } from '../common/hooks';
import { Icon } from '../common/icon';
import { countChoices, Pickers } from './pickers';
import { isFiltered, NO_FILTERS } from './query';

interface FilterBarProps {
  overview: Overview;
  query: Query;
  page?: Page;
  searchRef: RefObject<TextFieldElement | null>;
  onRefine(change: Query): void;
  onDenial(direction: 'next' | 'previous'): void;
  onLeaveSearch(): void;
}

export function FilterBar({ overview, query, page, searchRef, onRefine, onDenial, onLeaveSearch }: FilterBarProps) {
  const [isOpen, setOpen] = useSaved('filtersOpen', false);
  const { total, unread } = page ?? {};
  const choices = countChoices(query);
  const isPartial = overview.state === 'working' || unread !== undefined;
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
      <TextField
        name="search"
        label="Search the timeline"
        placeholder="Search"
        title="Search (/)"
        icon="search"
        fieldRef={searchRef}
        value={query.search ?? ''}
        onChange={(search) => onRefine({ search })}
        onKeyDown={onSearchKey}
      />
      <div class="denials">
        <Checkbox
          name="denied-only"
          label="Denied only"
          title="Show only denied calls, and stops that ended a run (D)"
          value={Boolean(query.deniedOnly)}
          onChange={(deniedOnly) => onRefine({ deniedOnly })}
        >
          {isCounted && <Badge>{formatCount(overview.denials)}</Badge>}
        </Checkbox>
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
        {choices > 0 && <Badge>{choices}</Badge>}
      </button>
      {query.rule && (
        <button
          type="button"
          class="toggle"
          title="Show the calls of every rule"
          data-testid="rule-filter"
          onClick={() => onRefine({ rule: undefined })}
        >
          Stopped by <bdi>{query.rule.label}</bdi>
          <Icon name="close" />
        </button>
      )}
      <div class={isFiltered(query) ? 'shown' : 'shown wide-only'}>
        {unread && <ProgressRing />}
        <span class="muted" role="status" aria-busy={isPartial} data-testid="total" data-total={total}>
          {total !== undefined &&
            plural(total, isFiltered(query) ? 'matching row' : 'row') +
              (isPartial && isFiltered(query) ? ' so far' : '')}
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
