import { useLayoutEffect } from 'preact/hooks';
import { plural } from '../../src/core/text/visible';
import { Button, IconButton } from '../common/controls';
import { useSaved } from '../common/hooks';
import type { Selection } from './useSelection';

/** Leads to the denials that arrived while the timeline was open, one at a time, until each has been selected. */
export function NewDenials({ arrivals, selection }: { arrivals: string[]; selection: Selection }) {
  const [seen, setSeen] = useSaved<string[]>('seenDenials', []);
  const selected = selection.selected?.id;
  const unseen = arrivals.filter((id) => id !== selected && !seen.includes(id));
  useLayoutEffect(() => {
    if (selected && arrivals.includes(selected)) setSeen(arrivals.filter((id) => !unseen.includes(id)));
  }, [selected, arrivals.at(-1)]);
  const [first] = unseen;
  return (
    <div class="new-denials" role="status">
      {first && (
        <div data-testid="new-denials">
          <Button primary action="showNewDenial" onClick={() => selection.goTo(first)}>
            {`Show ${plural(unseen.length, 'New Denial')}`}
          </Button>
          <IconButton icon="close" label="Dismiss" action="dismissNewDenials" onClick={() => setSeen(arrivals)} />
        </div>
      )}
    </div>
  );
}
