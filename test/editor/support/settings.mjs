import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const THEMES = {
  dark: 'Dark 2026',
  light: 'Light 2026',
  'high contrast': 'Default High Contrast',
};

/** Nothing that covers the editor, takes the focus or appears in its own time. */
const QUIET = {
  'chat.disableAIFeatures': true,
  'explorer.compactFolders': false,
  'extensions.ignoreRecommendations': true,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'window.autoDetectColorScheme': false,
  'workbench.commandPalette.experimental.enableNaturalLanguageSearch': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

export function writeSettings(profile, theme, settings) {
  if (!(theme in THEMES)) throw new Error(`The themes are ${Object.keys(THEMES).join(', ')}; not "${theme}".`);
  mkdirSync(join(profile, 'User'), { recursive: true });
  writeFileSync(
    join(profile, 'User', 'settings.json'),
    JSON.stringify({ ...QUIET, 'workbench.colorTheme': THEMES[theme], ...settings }),
  );
}
