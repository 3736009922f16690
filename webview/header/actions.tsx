import type { Action } from '../../src/protocol';
import { Button, IconButton } from '../common/controls';
import { ACTIONS } from '../common/labels';
import { command } from '../host';

export function ActionButton({ action, primary }: { action: Action; primary?: boolean }) {
  return (
    <Button primary={primary} action={action} onClick={() => command('act', { action })}>
      {ACTIONS[action].label}
    </Button>
  );
}

export function ActionBar({ actions }: { actions: Action[] }) {
  return (
    <div class="action-bar" role="group" aria-label="Actions">
      {actions.map((action) => (
        <IconButton key={action} {...ACTIONS[action]} action={action} onClick={() => command('act', { action })} />
      ))}
    </div>
  );
}
