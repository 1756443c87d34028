! Directives that steer the runtime.
program runtime
  integer :: device, queue
  logical :: offload
  device = 0
  queue = 1
  offload = .true.
  !$acc init
  !$acc init device_type(nvidia, radeon) device_num(device) if(offload)
  !$acc set device_type(nvidia) device_num(0)
  !$acc set default_async(queue) if(offload)
  !$acc wait
  !$acc wait(1, queue) async(3)
  !$acc wait(devnum: device: queues: 1, 2) async if(offload)
  !$acc shutdown device_type(nvidia) device_num(device) if(offload)
  !$acc shutdown
end program
