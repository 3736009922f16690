import { useErrorBoundary, useLayoutEffect, useState } from 'preact/hooks';
import { Button, IconButton } from './common/controls';
import { Icon } from './common/icon';
import { Notice } from './common/notice';
import { connect, type Sent } from './host';
import { Match } from './match/matchPage';
import { Timeline } from './timeline';

export function App() {
  const [sent, setSent] = useState<Sent>({});
  const update = (change: Sent) => setSent((before) => ({ ...before, ...change }));
  useLayoutEffect(() => connect(update), []);
  return (
    <>
      <View {...sent} />
      {sent.failure && (
        <div class="failure" role="alert" data-testid="failure">
          <Icon name="error" tone="bad" />
          <span>{sent.failure}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => update({ failure: undefined })} />
        </div>
      )}
    </>
  );
}

function View({ overview, match, selection }: Sent) {
  // Without a boundary, a fault in drawing would leave an old verdict on the screen.
  const [fault, drawAgain] = useErrorBoundary();
  if (fault) {
    return (
      <Notice icon="error" title="This view could not be drawn" text={String(fault)}>
        <Button onClick={drawAgain}>Try Again</Button>
      </Notice>
    );
  }
  if (match) return <Match match={match} />;
  if (overview) return <Timeline overview={overview} hostSelection={selection} />;
  return <Notice icon="loading" title="Opening…" />;
}
