import type { Shade } from './labels';

export function Icon({ name, tone }: { name: string; tone?: Shade }) {
  const spin = name === 'loading' ? ' codicon-modifier-spin' : '';
  return <i class={`codicon codicon-${name}${spin}${tone ? ` toned ${tone}` : ''}`} aria-hidden="true" />;
}
