import type { Action } from '../../src/protocol';
import { Checkbox, IconButton } from '../common/controls';
import { ACTIONS } from '../common/labels';
import { command } from '../host';

const TABS = { timeline: 'Timeline', overview: 'Overview' };
export type Tab = keyof typeof TABS;

const PAPERS: Action[] = ['exportCsv', 'saveExcerpt'];

interface WorkBarProps {
  tab: Tab;
  isLocal: boolean;
  onTab(tab: Tab): void;
  onLocal(isLocal: boolean): void;
  onSample(): void;
}

/** The tabs, and an auditor's tools. Those that take the rows shown are offered only where rows are shown. */
export function WorkBar({ tab, isLocal, onTab, onLocal, onSample }: WorkBarProps) {
  const onKey = ({ key, currentTarget }: KeyboardEvent) => {
    if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
    const other = tab === 'timeline' ? 'overview' : 'timeline';
    onTab(other);
    (currentTarget as HTMLElement).querySelector<HTMLElement>(`[data-action="${other}Tab"]`)?.focus();
  };
  const tool = (action: Action) => (
    <IconButton key={action} {...ACTIONS[action]} action={action} onClick={() => command('act', { action })} />
  );
  return (
    <div class="work-bar">
      <div role="tablist" aria-label="Views" onKeyDown={onKey}>
        {(Object.keys(TABS) as Tab[]).map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === tab}
            tabIndex={name === tab ? 0 : -1}
            data-action={`${name}Tab`}
            onClick={() => onTab(name)}
          >
            {TABS[name]}
          </button>
        ))}
      </div>
      {tab === 'timeline' ? (
        <>
          <IconButton icon="beaker" label="Draw a Random Sample…" action="sample" onClick={onSample} />
          {PAPERS.map(tool)}
        </>
      ) : (
        tool('compareReport')
      )}
      <Checkbox
        name="local-time"
        label="Local time"
        title="Show and export times in this computer’s zone instead of UTC"
        value={isLocal}
        onChange={onLocal}
      />
    </div>
  );
}
