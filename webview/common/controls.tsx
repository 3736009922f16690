// The only module that knows @vscode/webview-ui-toolkit, which is no longer maintained.
import { provideVSCodeDesignSystem, vsCodeButton } from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren } from 'preact';
import { Icon } from './icon';

provideVSCodeDesignSystem().register(vsCodeButton());

interface Pressable {
  /** Becomes `data-action`. */
  action?: string;
  onClick(): void;
}

export function Button({ primary, action, onClick, children }: Pressable & { primary?: boolean; children: string }) {
  const appearance = primary ? 'primary' : 'secondary';
  return h('vscode-button', { appearance, 'data-action': action, onClick: () => onClick() }, children);
}

interface IconButtonProps extends Pressable {
  icon: string;
  label: string;
  shortcut?: string;
  disabled?: boolean;
}

export function IconButton({ icon, label, shortcut, disabled, action, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      class="icon-button"
      title={shortcut ? `${label} (${shortcut})` : label}
      aria-label={label}
      aria-keyshortcuts={shortcut}
      data-action={action}
      disabled={disabled}
      onClick={() => onClick()}
    >
      <Icon name={icon} />
    </button>
  );
}

export function LinkButton({ action, onClick, children }: Pressable & { children: ComponentChildren }) {
  return (
    <button type="button" class="link-button" data-action={action} onClick={() => onClick()}>
      {children}
    </button>
  );
}
