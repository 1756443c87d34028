! LLVM 22 prints a bare async for one device type in a form that it cannot read back.
subroutine bare_async(a)
  real :: a(10)
  !$acc data copy(a) device_type(nvidia) async
  !$acc parallel device_type(nvidia) async
  a(1) = 0
  !$acc end parallel
  !$acc serial device_type(nvidia) async device_type(radeon) async(2)
  a(2) = 0
  !$acc end serial
  !$acc kernels device_type(nvidia, radeon) async wait
  a = 1
  !$acc end kernels
  !$acc update self(a) device_type(nvidia) async
  !$acc end data
end subroutine
