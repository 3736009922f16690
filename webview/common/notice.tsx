import type { ComponentChildren } from 'preact';
import { ProgressRing } from './controls';
import { Icon } from './icon';

interface Props {
  icon: string;
  title: string;
  text?: string;
  children?: ComponentChildren;
}

/** Stands where content would be, and says why there is none. */
export function Notice({ icon, title, text, children }: Props) {
  return (
    <div class="notice" data-testid="notice">
      {icon === 'loading' ? <ProgressRing /> : <Icon name={icon} />}
      <strong>{title}</strong>
      {text && <p>{text}</p>}
      {children && <div class="buttons">{children}</div>}
    </div>
  );
}
