-- Has wrk post one signed delivery. With a third argument, each gets an id of its own.

---@type integer
local sent = 0

---@param args string[] the body's file, its signature, and optionally a prefix for ids
function init(args)
  wrk.method = "POST"
  wrk.body = assert(io.open(args[1])):read("*a")
  wrk.headers["Content-Type"] = "application/json"
  wrk.headers["X-GitHub-Event"] = "issue_comment"
  wrk.headers["X-GitHub-Delivery"] = "benchmark"
  wrk.headers["X-Hub-Signature-256"] = args[2]
  ---@type string
  local same = wrk.format()

  ---@return string
  request = function()
    if not args[3] then return same end
    sent = sent + 1
    wrk.headers["X-GitHub-Delivery"] = args[3] .. "-" .. sent
    return wrk.format()
  end
end
