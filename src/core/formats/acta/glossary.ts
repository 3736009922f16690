import { ENVELOPE_GLOSSARY, UNSALTED } from '../common/glossary';

export const ACTA_GLOSSARY = {
  ...ENVELOPE_GLOSSARY,
  mode: 'Enforce or shadow. In shadow mode the proxy still runs a denied call, while the hook server refuses it.',
  input_hash: `The digest of the call’s arguments. ${UNSALTED}`,
  action_readback: 'A preview of the arguments with secrets left out. It is signed, but the agent chose the text.',
  committed_fields_root: 'A Merkle root over hidden fields. A disclosure file opens some of them.',
};
