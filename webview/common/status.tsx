import type { Fact } from '../../src/protocol';
import { inChosenZone } from './clock';
import { Icon } from './icon';
import { TONE_ICONS, type Look } from './labels';

/** An icon and a word, so that colour never stands alone. */
export function Status({ look, kind = '' }: { look: Look; kind?: string }) {
  return (
    <span class={`status toned ${look.tone} ${kind}`} title={look.hint}>
      <Icon name={look.icon} />
      <span>{look.label}</span>
    </span>
  );
}

export function Facts({ facts, layout }: { facts: Fact[]; layout: 'inline' | 'table' }) {
  if (facts.length === 0) return null;
  return (
    <dl class={`facts ${layout}-facts`}>
      {facts.map(({ label, text, tone, hasTimes }) => (
        <div data-testid="fact" data-tone={tone}>
          <dt>{label}</dt>
          <dd>
            {TONE_ICONS[tone] && <Icon name={TONE_ICONS[tone]} tone={tone} />}
            <bdi>{hasTimes ? inChosenZone(text) : text}</bdi>
          </dd>
        </div>
      ))}
    </dl>
  );
}
