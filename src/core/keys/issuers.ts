// Whose keys are whose. A directory can hold the keys of many issuers, and call one issuer by several ids.
import { getOrAdd } from '../collections';
import { isUuid, type PublicKey } from './key';

export interface Issuer {
  /** The first is the one to show. */
  ids: string[];
  keys: PublicKey[];
}

export function plainId(id: string): string {
  return isUuid(id) ? id.toLowerCase() : id;
}

export function issuerIdsOf({ issuer, organization }: Pick<PublicKey, 'issuer' | 'organization'>): string[] {
  return [issuer, organization].flatMap((id) => (id ? plainId(id) : []));
}

/** The ids on one key name one issuer, so keys that share an id belong together. Keys without any are left out. */
export function groupByIssuer(keys: readonly PublicKey[]): Issuer[] {
  const keysById = new Map<string, PublicKey[]>();
  for (const key of keys) for (const id of issuerIdsOf(key)) getOrAdd(keysById, id, () => []).push(key);
  const issuers: Issuer[] = [];
  for (const first of keysById.keys()) {
    // A set visits what is added to it during the loop.
    const [ids, own] = [new Set([first]), new Set<PublicKey>()];
    for (const id of ids) {
      for (const key of keysById.get(id) ?? []) {
        own.add(key);
        for (const other of issuerIdsOf(key)) ids.add(other);
      }
      keysById.delete(id);
    }
    issuers.push({ ids: [...ids], keys: [...own] });
  }
  return issuers;
}
