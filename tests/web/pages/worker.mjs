import { decodePayload } from "cubewarp";

onmessage = ({ data }) => {
  const decoded = decodePayload(data);
  postMessage(decoded, [decoded.buffer]);
};
