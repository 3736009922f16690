import type { Coverage } from '../responses/coverage';
import { formatCount, listOf, plural } from '../text/visible';
import { note, pass, type Check } from '../model/verdict';
import { labelOf } from '../intake/inputs';
import type { Responses } from './responses';

/** Notes only: a missing response says nothing against its receipt. It is the exit code and the header that show it. */
export function checkCoverage({ tally }: Coverage, { failures, setAside }: Responses): Check[] {
  const checks = failures.map((message) => note('responses', message));
  if (!tally) {
    if (setAside.length === 0) return checks;
    const message = `No response came with the signed result digests. Read as keys, runs or reports, and not as responses: ${listOf(setAside.map(labelOf))}.`;
    return [...checks, note('responses', message)];
  }
  const { matched, missing, unclaimed } = tally;
  if (missing > 0) {
    const message = `${formatCount(missing)} of ${plural(matched + missing, 'signed result digest')} ${missing === 1 ? 'has' : 'have'} no matching response. An altered response looks like a missing one.`;
    checks.push(note('responses', message, undefined, 'Ask for the missing responses as the tool returned them.'));
  } else if (matched > 0) checks.push(pass('responses', 'Every signed result digest has a matching response.'));
  else checks.push(note('responses', 'No receipt here has a signed result digest, so no response is proved.'));
  if (unclaimed.length > 0) {
    checks.push(
      note('responses', `No receipt binds ${plural(unclaimed.length, 'file')}: ${listOf(unclaimed.map(labelOf))}.`),
    );
  }
  return checks;
}
