// The only module that knows @vscode/webview-ui-toolkit, which is no longer maintained.
import * as toolkit from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren, type RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import './controls.css';
import { Icon } from './icon';

toolkit
  .provideVSCodeDesignSystem()
  .register(
    toolkit.vsCodeBadge(),
    toolkit.vsCodeButton(),
    toolkit.vsCodeCheckbox(),
    toolkit.vsCodeDropdown(),
    toolkit.vsCodeLink(),
    toolkit.vsCodeOption(),
    toolkit.vsCodeProgressRing(),
    toolkit.vsCodeTextField(),
  );

/** Preact has no types for the toolkit's elements. */
function control(name: string, attributes: Record<string, unknown>, ...children: ComponentChildren[]) {
  return h(`vscode-${name}`, attributes, ...children);
}

/** Whether a letter pressed in this element is meant for it, and so is no shortcut. */
export function takesTyping(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest('vscode-text-field, vscode-dropdown, input') !== null;
}

interface Pressable {
  /** Becomes `data-action`. */
  action?: string;
  onClick(): void;
}

export function Button({ primary, action, onClick, children }: Pressable & { primary?: boolean; children: string }) {
  const appearance = primary ? 'primary' : 'secondary';
  return control('button', { appearance, 'data-action': action, onClick: () => onClick() }, children);
}

interface IconButtonProps extends Pressable {
  icon: string;
  label: string;
  shortcut?: string;
  disabled?: boolean;
}

export function IconButton({ icon, label, shortcut, disabled = false, action, onClick }: IconButtonProps) {
  const attributes = {
    appearance: 'icon',
    class: 'icon-button',
    title: shortcut ? `${label} (${shortcut})` : label,
    'aria-label': label,
    'aria-keyshortcuts': shortcut,
    'data-action': action,
    disabled,
    onClick: () => disabled || onClick(),
  };
  return control('button', attributes, <Icon name={icon} />);
}

export function LinkButton({ action, onClick, children }: Pressable & { children: ComponentChildren }) {
  const follow = (event: Event) => {
    event.preventDefault();
    onClick();
  };
  // Without an address, the keyboard could not reach the link.
  return control('link', { href: '#', 'data-action': action, onClick: follow }, children);
}

export function Badge({ children }: { children: string | number }) {
  return control('badge', {}, children);
}

/** Decoration only: the text beside it says what is going on. */
export function ProgressRing() {
  return control('progress-ring', { 'aria-hidden': 'true' });
}

interface Input<Value> {
  label: string;
  title?: string;
  /** Becomes `data-testid`. */
  name: string;
  value: Value;
  onChange(value: Value): void;
}

type Changed<Element> = Event & { currentTarget: Element };

/** `children` follow the label, as a count might. */
export function Checkbox(props: Input<boolean> & { children?: ComponentChildren }) {
  const { label, title, name, value, onChange, children } = props;
  const ref = useRef<HTMLElement>(null);
  // The toolkit names the box once, by all of its text, which would keep an old count.
  useLayoutEffect(() => ref.current?.setAttribute('aria-label', label), [label]);
  const changed = ({ currentTarget: { checked } }: Changed<toolkit.Checkbox>) => checked === value || onChange(checked);
  return control('checkbox', { ref, title, checked: value, 'data-testid': name, onChange: changed }, label, children);
}

export type TextFieldElement = Pick<HTMLInputElement, 'focus' | 'select'>;

interface TextFieldProps extends Input<string> {
  placeholder?: string;
  icon?: string;
  fieldRef?: RefObject<TextFieldElement | null>;
  onKeyDown?(event: KeyboardEvent): void;
}

/** Only a screen reader gets the label. */
export function TextField({ label, name, icon, fieldRef, onChange, ...attributes }: TextFieldProps) {
  const onInput = ({ currentTarget }: Changed<toolkit.TextField>) => onChange(currentTarget.value);
  return control(
    'text-field',
    { ...attributes, ref: fieldRef, 'data-testid': name, onInput },
    label,
    icon && (
      <span slot="start">
        <Icon name={icon} />
      </span>
    ),
  );
}

interface DropdownProps extends Input<string> {
  options: { value: string; label: string }[];
}

/** The empty value stands for no choice. Any other is drawn as chosen. */
export function Dropdown({ label, title, name, value, options, onChange }: DropdownProps) {
  const ref = useRef<toolkit.Dropdown>(null);
  // Set only when it changes, or a redraw would undo the arrow keys in an open list.
  useLayoutEffect(() => {
    if (ref.current) ref.current.value = value;
  }, [value]);
  const changed = ({ currentTarget }: Changed<toolkit.Dropdown>) =>
    currentTarget.value === value || onChange(currentTarget.value);
  return control(
    'dropdown',
    { ref, title, 'aria-label': label, 'data-testid': name, 'data-chosen': value !== '', onChange: changed },
    options.map((option) =>
      control(
        'option',
        { key: option.value, value: option.value, selected: option.value === value, title: option.label },
        option.label,
      ),
    ),
  );
}
