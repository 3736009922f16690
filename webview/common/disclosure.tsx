import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from './icon';

interface Props {
  summary: ComponentChildren;
  startsOpen?: boolean;
  testId?: string;
  children: ComponentChildren;
}

/** Draws its content only while open. */
export function Disclosure({ summary, startsOpen = false, testId, children }: Props) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <div class="disclosure" data-testid={testId}>
      <Twisty isOpen={isOpen} onToggle={() => setOpen(!isOpen)}>
        {summary}
      </Twisty>
      {isOpen && <div class="disclosed">{children}</div>}
    </div>
  );
}

interface TwistyProps {
  isOpen: boolean;
  action?: string;
  onToggle(): void;
  children: ComponentChildren;
}

export function Twisty({ isOpen, action, onToggle, children }: TwistyProps) {
  return (
    <button type="button" class="twisty" aria-expanded={isOpen} data-action={action} onClick={onToggle}>
      <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
      <span>{children}</span>
    </button>
  );
}
