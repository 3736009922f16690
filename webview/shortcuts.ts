import { useLayoutEffect } from 'preact/hooks';
import { takesTyping } from './common/controls';

type Shortcut = 'search' | 'toggleDenied' | 'nextDenial' | 'previousDenial';

// Plain letters, because the workbench has its own uses for chords and function keys.
const KEYS = new Map<string, Shortcut>([
  ['/', 'search'],
  ['d', 'toggleDenied'],
  ['n', 'nextDenial'],
  ['p', 'previousDenial'],
]);

const LIST_KEYS = /^(Arrow(Up|Down)|Page(Up|Down)|Home|End)$/;

function shortcutOf({ key, ctrlKey, metaKey, altKey, shiftKey, target }: KeyboardEvent): Shortcut | undefined {
  if (altKey) return undefined;
  if (ctrlKey || metaKey) return key === 'f' && !shiftKey ? 'search' : undefined;
  return takesTyping(target) ? undefined : KEYS.get(key.toLowerCase());
}

export function useShortcuts(handlers: Record<Shortcut, () => void>): void {
  useKeys((event) => {
    const shortcut = shortcutOf(event);
    if (shortcut) handlers[shortcut]();
    return shortcut !== undefined;
  });
}

/** Lets the arrow keys reach the list while no control has the focus, as when the tab has just been shown. */
export function useListKeysWhileIdle(move: (key: string) => void): void {
  useKeys(({ key, target, ctrlKey, metaKey, altKey }) => {
    const isForList = target === document.body && LIST_KEYS.test(key) && !ctrlKey && !metaKey && !altKey;
    if (isForList) move(key);
    return isForList;
  });
}

/** `handle` says whether it took the key, which then goes no further. */
function useKeys(handle: (event: KeyboardEvent) => boolean): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!handle(event)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  });
}
