import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useState, type Dispatch, type StateUpdater } from 'preact/hooks';
import { readSaved, save } from '../host';
import { LatestAnswer, type Answer, type Question } from './latestAnswer';

/** State that outlives the page, which the editor destroys whenever its tab is hidden. */
export function useSaved<Value>(name: string, initial: Value): [Value, Dispatch<StateUpdater<Value>>] {
  const [value, setValue] = useState(() => (readSaved(name) as Value | undefined) ?? initial);
  useLayoutEffect(() => save(name, value), [name, value]);
  return [value, setValue];
}

/** `onAnswer` is taken from the first render, so it should only set state. */
export function useQuestion<Value>(
  question: Question<Value> | undefined,
  onAnswer: (answer: Answer<Value>) => void,
): void {
  const latest = useMemo(() => new LatestAnswer(onAnswer), []);
  useLayoutEffect(() => latest.want(question));
  useLayoutEffect(() => () => latest.want(undefined), []);
}

export function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: window.innerWidth, height: window.innerHeight });
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return undefined;
    const measure = () => setSize({ width: target.clientWidth, height: target.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}
