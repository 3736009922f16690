import type { ReceiptFormat } from '../model/receiptFormat';
import { acta } from './acta';
import { agentReceipts } from './agentReceipts';
import { asqav } from './asqav';
import { dsse } from './dsse';
import { pipelock } from './pipelock';

/** The only place that names a receipt format. */
export const FORMATS: readonly ReceiptFormat[] = [asqav, acta, agentReceipts, dsse, pipelock];

export function formatNamed(id: string): ReceiptFormat {
  return FORMATS.find((format) => format.id === id) as ReceiptFormat;
}

export const CONTAINERS = FORMATS.flatMap(({ id, containers = [] }) =>
  containers.map((own) => ({ ...own, format: id })),
);

export function containerNamed(kind: string | undefined): (typeof CONTAINERS)[number] | undefined {
  return CONTAINERS.find((container) => container.kind === kind);
}

export const KEY_FILE_LAYOUTS = FORMATS.flatMap(({ keyFiles }) => keyFiles ?? []);
