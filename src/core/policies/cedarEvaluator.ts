// Puts requests to Cedar, also where part of the context is not known.
import type { Context, PolicyJson, Response } from '@cedar-policy/cedar-wasm/nodejs';
import { sha256Hex } from '../bytes';
import { boundedCache, getOrAdd } from '../collections';
import { authorize, type CedarRequest, type CedarSet } from './cedarLibrary';
import type { CedarRule } from './cedarRules';

export interface CedarQuestion {
  request: CedarRequest;
  /** The same for requests that differ only in members of the context that are not fixed. */
  outline: string;
  /** False where only the fixed members of the context are known. */
  isComplete: boolean;
}

export interface CedarVerdict {
  /** Cedar's answer, which ignores the rules in `failed` and `open`. */
  isAllowed: boolean;
  forbidding: CedarRule[];
  failed: { rule: CedarRule; message: string }[];
  /** Rules that read a part of the context that is not known. */
  open: CedarRule[];
}

/** Answers that policies share, so that a rule which an edit left alone is not evaluated twice. */
export const rememberAnswers = () => boundedCache<Response>(5000);
export type CedarAnswers = ReturnType<typeof rememberAnswers>;

const LONGEST_KEY = 2000;

/** Evaluating it always fails, which shows that a rule got this far. */
const TRIPWIRE = { '.': { left: { Record: {} }, attr: 'unknown' } };

interface Reach {
  verdict: CedarVerdict;
  /** The rules that can bear on such a request, and what they read of it. */
  set: CedarSet;
  reads?: string[];
  readsEntities: boolean;
}

/**
 * Each request is first evaluated with the context's `fixed` members alone, by rules that fail on reading any other.
 * That tells which rules need the rest. Most calls to one tool share this step, and many need no more.
 */
export class CedarEvaluator {
  private readonly byId: Map<string, CedarRule>;
  private readonly readings: Map<CedarRule, ContextReading>;
  private readonly tripwired: CedarSet;
  private readonly reaches = new Map<string, Reach>();

  constructor(
    private readonly rules: readonly CedarRule[],
    private readonly fixed: readonly string[],
    private readonly answers: CedarAnswers,
  ) {
    this.byId = new Map(rules.map((rule) => [rule.id, rule]));
    this.readings = new Map(rules.map((rule) => [rule, readingOf(rule.json, fixed)]));
    this.tripwired = setOf(rules, `tripwired ${fixed.join()}`, (rule) => this.readings.get(rule)?.tripwired);
  }

  /** Throws a CedarError. */
  evaluate({ request, outline, isComplete }: CedarQuestion): CedarVerdict {
    const { verdict, set, reads, readsEntities } = getOrAdd(this.reaches, outline, () =>
      this.reachOf({ ...request, context: pick(request.context, this.fixed) }),
    );
    if (!isComplete || verdict.open.length === 0) return verdict;

    // Handing values to the engine is most of the cost, so it gets only those that the rules read.
    const context = reads ? pick(request.context, reads) : request.context;
    const key = `${set.key}${outline}${JSON.stringify(context)}`;
    const answer = this.answers(key.length > LONGEST_KEY ? sha256Hex(key) : key, () =>
      authorize(set, { ...request, context, entities: readsEntities ? request.entities : [] }),
    );
    return this.verdictOf(answer);
  }

  private reachOf(outline: CedarRequest): Reach {
    const answer = authorize(this.tripwired, outline);
    const { failed, ...settled } = this.verdictOf(answer);
    const isOpen = (rule: CedarRule): boolean => this.readings.get(rule)?.tripwired !== undefined;
    const stopped = failed.map(({ rule }) => rule);
    const bearing = [...this.rulesWith(answer.diagnostics.reason), ...stopped];
    const readings = bearing.flatMap((rule) => this.readings.get(rule) ?? []);
    return {
      verdict: { ...settled, failed: failed.filter(({ rule }) => !isOpen(rule)), open: stopped.filter(isOpen) },
      set: setOf(bearing, 'as written'),
      reads: readings.some(({ readsWhole }) => readsWhole)
        ? undefined
        : [...new Set(readings.flatMap(({ names }) => names))].sort(),
      readsEntities: readings.some(({ readsEntities }) => readsEntities),
    };
  }

  private verdictOf({ decision, diagnostics: { reason, errors } }: Response): CedarVerdict {
    const messages = new Map(errors.map(({ policyId, error }) => [policyId, error.message]));
    const isAllowed = decision === 'allow';
    const failed = this.rulesWith([...messages.keys()]).map((rule) => ({ rule, message: messages.get(rule.id) ?? '' }));
    return { isAllowed, forbidding: isAllowed ? [] : this.rulesWith(reason), failed, open: [] };
  }

  /** In the order of the text, which Cedar does not keep. */
  private rulesWith(ids: readonly string[]): CedarRule[] {
    if (ids.length < 2) return ids.flatMap((id) => this.byId.get(id) ?? []);
    const wanted = new Set(ids);
    return this.rules.filter(({ id }) => wanted.has(id));
  }
}

function setOf(
  rules: readonly CedarRule[],
  variant: string,
  rewritten?: (rule: CedarRule) => PolicyJson | undefined,
): CedarSet {
  return {
    key: sha256Hex(`${variant} ${rules.map(({ id }) => id).join()}`),
    rules: Object.fromEntries(rules.map((rule) => [rule.id, rewritten?.(rule) ?? rule.text])),
  };
}

function pick(context: Context, names: readonly string[]): Context {
  return Object.fromEntries(
    names.filter((name) => Object.hasOwn(context, name)).map((name) => [name, context[name]]),
  ) as Context;
}

interface ContextReading {
  /** The members of the context that the rule reads by name. */
  names: string[];
  readsWhole: boolean;
  readsEntities: boolean;
  /** Present if the rule reads more than the fixed members. */
  tripwired?: PolicyJson;
}

function readingOf(json: PolicyJson, fixed: readonly string[]): ContextReading {
  const reading: ContextReading = { names: [], readsWhole: false, readsEntities: false };
  let hasTripwire = false;
  const tripwire = (): object => ((hasTripwire = true), TRIPWIRE);
  const rewrite = (node: unknown): unknown => {
    if (Array.isArray(node)) return node.map(rewrite);
    if (typeof node !== 'object' || node === null) return node;
    const { Var, Value, left, attr } = node as {
      Var?: unknown;
      Value?: unknown;
      left?: { Var?: unknown };
      attr?: unknown;
    };
    reading.readsEntities ||= Var === 'principal' || Var === 'resource' || '__entity' in node;
    if (left?.Var === 'context' && typeof attr === 'string') {
      reading.names.push(attr);
      return fixed.includes(attr) ? node : { left: tripwire(), attr };
    }
    reading.readsWhole ||= Var === 'context';
    // JavaScript rounds such a number, so only the rule's text can be trusted with it.
    if (Var === 'context' || (typeof Value === 'number' && !Number.isSafeInteger(Value))) return tripwire();
    return Object.fromEntries(Object.entries(node).map(([name, child]) => [name, rewrite(child)]));
  };
  const conditions = rewrite(json.conditions) as PolicyJson['conditions'];
  return hasTripwire ? { ...reading, tripwired: { ...json, conditions } } : reading;
}
