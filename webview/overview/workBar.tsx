import type { Action } from '../../src/protocol';
import { Checkbox } from '../common/controls';
import { Icon } from '../common/icon';
import { ACTIONS } from '../common/labels';
import { command } from '../host';

const TABS = { timeline: 'Timeline', overview: 'Overview' };
export type Tab = keyof typeof TABS;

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
  const tool = (action: Action, text: string) => (
    <Tool {...ACTIONS[action]} text={text} action={action} onClick={() => command('act', { action })} />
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
          <Tool icon="beaker" label="Draw a Random Sample…" text="Random sample" action="sample" onClick={onSample} />
          {tool('exportCsv', 'CSV')}
          {tool('saveExcerpt', 'Excerpt')}
        </>
      ) : (
        tool('compareReport', 'Compare with a report')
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

function Tool(tool: { icon: string; label: string; text: string; action: string; onClick(): void }) {
  const { icon, label, text, action, onClick } = tool;
  return (
    <button
      type="button"
      class="toggle"
      title={label}
      aria-label={label}
      data-action={action}
      onClick={() => onClick()}
    >
      <Icon name={icon} />
      <span class="wide-only">{text}</span>
    </button>
  );
}
