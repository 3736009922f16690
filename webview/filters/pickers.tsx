import { formatCount } from '../../src/core/text/visible';
import type { Facet, Overview, Query } from '../../src/protocol';
import { Dropdown } from '../common/controls';
import { OUTCOMES, RESPONSES, VERDICTS } from '../common/labels';

type PickerName = 'outcome' | 'tool' | 'agent' | 'verdict' | 'response' | 'marks' | 'groupBy';
const CHOICES: PickerName[] = ['outcome', 'tool', 'agent', 'verdict', 'response', 'marks', 'groupBy'];

const MARKS: Record<NonNullable<Query['marks']>, string> = {
  any: 'Quoted or redacted',
  quotes: 'With a quote',
  redactions: 'With a redaction',
  removed: 'With a removed instruction',
  tags: 'With an imitated tag',
};
// Counting these would mean reading every response.
const MARK_OPTIONS = (Object.keys(MARKS) as (keyof typeof MARKS)[]).map((value) => ({ value }));

export function countChoices(query: Query): number {
  return CHOICES.filter((name) => query[name] !== undefined).length;
}

interface PickersProps {
  overview: Overview;
  query: Query;
  onRefine(change: Query): void;
}

export function Pickers({ overview: { facets, hasRuns }, query, onRefine }: PickersProps) {
  const shared = { query, onRefine };
  const groups = (hasRuns ? (['run', 'agent'] as const) : (['agent'] as const)).map((value) => ({ value }));
  return (
    <div class="pickers">
      <Picker {...shared} name="outcome" options={facets.outcome} labelOf={(value) => OUTCOMES[value].label} />
      <Picker {...shared} name="tool" options={facets.tool} labelOf={String} />
      <Picker {...shared} name="agent" options={facets.agent} labelOf={String} />
      <Picker {...shared} name="verdict" options={facets.verdict} labelOf={(value) => VERDICTS[value].label} />
      <Picker {...shared} name="response" options={facets.response} labelOf={(value) => RESPONSES[value].label} />
      <Picker {...shared} name="marks" options={MARK_OPTIONS} labelOf={(value) => MARKS[value]} />
      <Picker
        {...shared}
        name="groupBy"
        options={groups}
        labelOf={(value) => (value === 'run' ? 'By run and step' : 'By agent')}
      />
    </div>
  );
}

interface PickerProps<Name extends PickerName, Value = NonNullable<Query[Name]>> extends Omit<
  PickersProps,
  'overview'
> {
  name: Name;
  options: (Pick<Facet<Value>, 'value'> & { count?: number })[];
  labelOf(value: Value): string;
}

function Picker<Name extends PickerName>({ name, options, labelOf, query, onRefine }: PickerProps<Name>) {
  const chosen = query[name];
  // A chosen value stays listed after its last row has gone, or the filter could not be seen.
  const isListed = chosen === undefined || options.some(({ value }) => value === chosen);
  const listed = isListed ? options : [...options, { value: chosen, count: 0 }];
  if (listed.length === 0) return null;
  const isGrouping = name === 'groupBy';
  const subject = name === 'marks' ? 'content' : name;
  return (
    <Dropdown
      name={`filter-${name}`}
      label={isGrouping ? 'Grouping' : `Filter by ${subject}`}
      value={chosen ?? ''}
      options={[
        { value: '', label: isGrouping ? 'No grouping' : `Any ${subject}` },
        ...listed.map(({ value, count }) => ({
          value,
          label: count === undefined ? labelOf(value) : `${labelOf(value)} (${formatCount(count)})`,
        })),
      ]}
      onChange={(value) => onRefine({ [name]: value || undefined })}
    />
  );
}
