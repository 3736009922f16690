import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { plural, visible } from '../../src/core/text/visible';
import type { Query, Sample, Traits } from '../../src/protocol';
import { Button, IconButton, TextField, type TextFieldElement } from '../common/controls';

interface NarrowingProps {
  query: Query;
  isSampling: boolean;
  onSampled(): void;
  onRefine(change: Query): void;
}

/** The filters that have no control in the filter bar: a figure's rows, and a sample. */
export function Narrowing({ query: { where, sample }, isSampling, onSampled, onRefine }: NarrowingProps) {
  if (!where && !sample && !isSampling) return null;
  const chip = (name: 'where' | 'sample', text: string) => (
    <span class="narrowed" data-testid={`narrowed-${name}`}>
      <bdi title={text}>{text}</bdi>
      <IconButton
        icon="close"
        label="Remove This Filter"
        action={`remove-${name}`}
        onClick={() => onRefine({ [name]: undefined })}
      />
    </span>
  );
  const draw = (drawn?: Sample) => {
    if (drawn) onRefine({ sample: drawn });
    onSampled();
  };
  return (
    <div class="narrowing">
      {where && chip('where', describe(where))}
      {isSampling ? (
        <SampleForm sample={sample} onDone={draw} />
      ) : (
        sample && chip('sample', `Random sample of ${plural(sample.size, 'call')}, seed ${visible(sample.seed)}`)
      )}
    </div>
  );
}

function describe({ kind, standing, ...named }: Traits): string {
  const rows = kind ? `${kind}s` : 'rows';
  const subject = standing === 'doubtful' ? `${rows} in doubt` : [standing, rows].filter(Boolean).join(' ');
  const traits = Object.entries(named).map(([name, value]) => (value ? `${name} ${visible(value)}` : `no ${name}`));
  return [`Only ${subject}`, ...traits].join(' · ');
}

function SampleForm({ sample, onDone }: { sample?: Sample; onDone(sample?: Sample): void }) {
  const [size, setSize] = useState(String(sample?.size ?? 25));
  const [seed, setSeed] = useState(() => sample?.seed ?? String(100_000 + Math.floor(Math.random() * 900_000)));
  const field = useRef<TextFieldElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const problem = !/^\s*[1-9]\d{0,8}\s*$/.test(size)
    ? 'Enter a whole number of calls.'
    : seed.trim() === '' && 'Enter a seed: any word or number.';
  const draw = () => problem || onDone({ size: Number(size), seed: seed.trim() });
  const onKeyDown = ({ key }: KeyboardEvent) => (key === 'Enter' ? draw() : key === 'Escape' && onDone());
  return (
    <div class="sample-form" role="group" aria-label="Random sample">
      <span>Draw</span>
      <TextField
        name="sample-size"
        label="Calls"
        fieldRef={field}
        value={size}
        onChange={setSize}
        onKeyDown={onKeyDown}
      />
      <span>of the calls shown, with the seed</span>
      <TextField name="sample-seed" label="Seed" value={seed} onChange={setSeed} onKeyDown={onKeyDown} />
      <Button primary action="drawSample" onClick={draw}>
        Draw
      </Button>
      <IconButton icon="close" label="Cancel" onClick={() => onDone()} />
      <span class={problem ? 'toned bad' : 'muted'} role="status">
        {problem || 'The same seed draws the same calls again.'}
      </span>
    </div>
  );
}
