import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../../src/core/text/visible';
import { LinkButton } from './controls';

const STEP = 400;

/** The start of a list whose length the evidence controls, and a button that shows more of it. */
export function useFirstFew<Item>(items: Item[], limit: number): [Item[], ComponentChildren] {
  const [count, setCount] = useState(limit);
  const left = items.length - count;
  const more = left > 0 && (
    <LinkButton action="showMore" onClick={() => setCount(count + STEP)}>
      {left > STEP ? `Show ${STEP} more of ${formatCount(left)}` : `Show ${left} more`}
    </LinkButton>
  );
  return [items.slice(0, count), more];
}
