-- Usage: cc -E -P path/to/tblob.h | luajit transpose.lua path/to/libtblob.so
local ffi = require("ffi")
ffi.cdef(io.read("*a"))
local tb = ffi.load(arg[1])

local function check(status)
  if status ~= tb.TB_OK then error(ffi.string(tb.tb_last_error()), 0) end
end

-- The collector releases each handle.
local function make(call)
  local out = ffi.new("tb_tensor*[1]")
  check(call(out))
  return ffi.gc(out[0], tb.tb_release)
end

local function wrap(data, rows, columns)
  local shape = ffi.new("int64_t[2]", rows, columns)
  return make(function(out) return tb.tb_wrap(data, shape, 2, tb.TB_FLOAT32, nil, out) end)
end

local values, result = ffi.new("float[6]", 0, 1, 2, 3, 4, 5), ffi.new("float[6]")
local matrix, output = wrap(values, 2, 3), wrap(result, 3, 2)
check(tb.tb_copy(output, make(function(out) return tb.tb_transpose(matrix, out) end), nil))
print(table.concat({ result[0], result[1], result[2], result[3], result[4], result[5] }, " "))
print(select(2, pcall(check, tb.tb_copy(output, matrix, nil))))
