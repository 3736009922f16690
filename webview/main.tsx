import '@vscode/codicons/dist/codicon.css';
import './common/common.css';
import './text/text.css';
import './header/header.css';
import './filters/filters.css';
import './list/list.css';
import './detail/detail.css';
import './match/match.css';
import { render } from 'preact';
import { App } from './app';

const root = document.getElementById('root');
if (root) render(<App />, root);
