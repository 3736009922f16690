import { useLayoutEffect } from 'preact/hooks';

type Shortcut = 'search' | 'toggleDenied' | 'nextDenial' | 'previousDenial';

// Plain letters, because the workbench also acts on every chord and function key pressed in a webview.
const KEYS = new Map<string, Shortcut>([
  ['/', 'search'],
  ['d', 'toggleDenied'],
  ['n', 'nextDenial'],
  ['p', 'previousDenial'],
]);

function shortcutOf({ key, ctrlKey, metaKey, altKey, shiftKey, target }: KeyboardEvent): Shortcut | undefined {
  if (altKey) return undefined;
  if (ctrlKey || metaKey) return key === 'f' && !shiftKey ? 'search' : undefined;
  const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  return isTyping ? undefined : KEYS.get(key.toLowerCase());
}

export function useShortcuts(handlers: Record<Shortcut, () => void>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const shortcut = shortcutOf(event);
      if (!shortcut) return;
      event.preventDefault();
      event.stopPropagation();
      handlers[shortcut]();
    };
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  });
}
