import { useMemo } from 'preact/hooks';
import { localZone } from '../../src/core/zones';
import { showTimesIn } from '../common/clock';
import { useSaved } from '../common/hooks';

export interface ZoneChoice {
  /** Undefined for UTC. */
  zone?: string;
  setLocal(isLocal: boolean): void;
}

/** Call it above everything that draws a time. */
export function useZone(): ZoneChoice {
  const [isLocal, setLocal] = useSaved('isLocalTime', false);
  const zone = useMemo(() => (isLocal ? localZone() : undefined), [isLocal]);
  showTimesIn(zone);
  return { zone, setLocal };
}
