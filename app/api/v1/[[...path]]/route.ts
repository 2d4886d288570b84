// Each operation declares its own method and path in lib/contracts, so one handler serves them all.
export {
  handleOperationRequest as DELETE,
  handleOperationRequest as GET,
  handleOperationRequest as OPTIONS,
  handleOperationRequest as PATCH,
  handleOperationRequest as POST,
  handleOperationRequest as PUT,
} from "@/lib/http/routes";
