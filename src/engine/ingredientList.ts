// Describes what a timeline is made of, with what the latest inspection made of each ingredient.
import { existsSync } from 'node:fs';
import type { Inspection } from '../core/inspection/inspector';
import { labelOf } from '../core/intake/inputs';
import { distinctLabels } from '../core/intake/distinctLabels';
import type { CheckState } from '../core/model/verdict';
import { visible } from '../core/text/visible';
import { ingredientId, type Evidence } from '../ingredients';
import type { Ingredient, Input } from '../protocol';
import { rolesByInput, unmatchedByInput, type Roles } from './fileRoles';

type Answer = Pick<Ingredient, 'role' | 'tone'>;

const GONE: Answer = { role: 'no longer there', tone: 'warning' };
const NOT_COMPARED: Answer = { role: 'not compared', tone: 'warning' };
const HEAD_ANSWERS: Partial<Record<CheckState, Answer>> = {
  pass: { role: 'the chain ends here', tone: 'neutral' },
  note: { role: 'found, and the chain goes on', tone: 'neutral' },
  fail: { role: 'not found', tone: 'bad' },
};

/** Without an inspection, nothing is said of roles or heads. */
export function listIngredients(evidence: Evidence, isSample: boolean, inspection?: Inspection): Ingredient[] {
  const { inputs, responses = [], heads = [], pasted, baseline, allowGaps, sampleTrust, isLost } = evidence;
  const hasOthers = inputs.length + Number(pasted !== undefined) > 1;
  const headChecks = inspection?.checks.filter(({ code }) => code === 'expected_head');
  const list: (Ingredient | false | undefined)[] = [
    isLost && {
      id: ingredientId('isLost'),
      kind: 'lost',
      label: 'Earlier additions',
      hint: 'Add again what is missing from this list, then remove this entry.',
      role: 'could not be restored',
      tone: 'warning',
    },
    ...describeInputs('inputs', inputs, inspection).map((input) => ({ ...input, isRequired: !hasOthers })),
    pasted !== undefined && {
      id: ingredientId('pasted'),
      kind: 'text',
      label: 'Selected text',
      hint: visible(pasted, 200),
      tone: 'neutral',
      isRequired: !hasOthers,
    },
    ...describeInputs('responses', responses, inspection),
    ...heads.map((head, index): Ingredient => {
      const check = headChecks?.[index];
      return {
        id: ingredientId('heads', head),
        kind: 'head',
        label: `Head ${head.slice(0, 8)}…${head.slice(-4)}`,
        hint: `You expect a chain to reach ${head}.`,
        ...(check ? (HEAD_ANSWERS[check.state] ?? NOT_COMPARED) : { tone: 'neutral' }),
      };
    }),
    baseline && describeBaseline(baseline, inspection),
    allowGaps && {
      id: ingredientId('allowGaps'),
      kind: 'excerpt',
      label: 'This is an excerpt',
      hint: 'You said that receipts were left out on purpose, so holes in a chain do not lower the verdict.',
      role: 'holes are allowed',
      tone: 'warning',
    },
    sampleTrust && {
      id: ingredientId('sampleTrust'),
      kind: 'trust',
      label: 'Trust in the sample’s keys',
      hint: 'Anyone can sign with the sample’s keys, so they count only while this timeline holds the sample alone.',
      role: isSample ? 'in this timeline only' : 'off while other files are here',
      tone: isSample ? 'neutral' : 'warning',
    },
  ];
  return list.flatMap((ingredient) => ingredient || []);
}

function describeBaseline(input: Input, inspection?: Inspection): Ingredient {
  const fates = inspection?.continuity?.chains.map(({ fate }) => fate).filter((fate) => fate !== 'idle');
  const [answer, tone]: [string, Ingredient['tone']] = !fates
    ? [inspection ? ', not usable' : '', inspection ? 'warning' : 'neutral']
    : fates.some((fate) => fate !== 'continued')
      ? [', not continued', fates.includes('other') ? 'bad' : 'warning']
      : [fates.length > 0 ? ', continued' : ', no chain in common', 'neutral'];
  const described = describeInput('inputs', input, labelOf(input), { role: `earlier report${answer}`, tone });
  return { ...described, id: ingredientId('baseline'), kind: 'baseline' };
}

function describeInputs(member: 'inputs' | 'responses', inputs: Input[], inspection?: Inspection): Ingredient[] {
  const nameOf = (input: Input): string => ('path' in input ? input.path : input.name);
  const names = new Set(inputs.map(nameOf));
  const roles = inspection && (member === 'inputs' ? rolesByInput : unmatchedByInput)(inspection, names);
  const labels = distinctLabels(inputs.map((input) => ({ path: nameOf(input), depth: 1 })));
  return inputs.map((input, at) => describeInput(member, input, labels[at] ?? '', roles?.get(nameOf(input))));
}

function describeInput(member: 'inputs' | 'responses', input: Input, label: string, roles?: Roles): Ingredient {
  const isOnDisk = 'path' in input;
  return {
    id: ingredientId(member, input),
    kind: member === 'responses' ? 'responses' : roles?.members ? 'folder' : isOnDisk ? 'file' : 'text',
    label,
    hint: isOnDisk ? visible(input.path, 1000) : 'Text as it stood in an editor. Later edits are not followed.',
    tone: 'neutral',
    ...(member === 'responses' && { role: 'responses' }),
    ...roles,
    ...(isOnDisk && !existsSync(input.path) && GONE),
  };
}
