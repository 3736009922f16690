import { base64, canonicalBytes, withOverrides, type Members } from './encoding';
import type { Signer } from './keys';

const IN_TOTO = 'application/vnd.in-toto+json';

export function dsseEnvelope(signers: Signer[], payload: Buffer, payloadType = IN_TOTO): Members {
  const message = Buffer.concat([
    Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${payload.length} `),
    payload,
  ]);
  return {
    payloadType,
    payload: base64(payload),
    signatures: signers.map(({ kid, sign }) => ({ keyid: kid, sig: base64(sign(message)) })),
  };
}

export function inTotoStatement(predicateType: string, predicate: object, subject: object[] = []): Buffer {
  return canonicalBytes({ _type: 'https://in-toto.io/Statement/v1', subject, predicateType, predicate });
}

/** An attestation of one action, as Asqav's service returns it. Overrides apply to the predicate. */
export function actionAttestation(signer: Signer, overrides?: object): Members {
  const predicate = withOverrides(
    { type: 'action', agent_id: signer.agent, action_ref: 'act_1', decision: 'allow' },
    overrides,
  );
  return dsseEnvelope([signer], inTotoStatement('https://asqav.com/receipt/action/v1', predicate));
}
