export { handleLiveEventStream as GET } from "@/lib/http/live";

// Other methods get Docket's usual answer for an unknown route, instead of an empty 405 from Next.js.
export {
  handleOperationRequest as DELETE,
  handleOperationRequest as HEAD,
  handleOperationRequest as OPTIONS,
  handleOperationRequest as PATCH,
  handleOperationRequest as POST,
  handleOperationRequest as PUT,
} from "@/lib/http/routes";
