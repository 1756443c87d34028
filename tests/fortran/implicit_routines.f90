! Procedures that become routines only by being called on the device, and undeclared globals.
module helpers
  real :: bias = 1.5
  real :: table(8)
contains
  pure real function leaf(x)
    real, intent(in) :: x
    leaf = sqrt(abs(x))
  end function

  real function middle(x)
    real, intent(in) :: x
    middle = leaf(x) + leaf(-x)
  end function

  recursive integer function factorial(n) result(product)
    integer, value :: n
    product = 1
    if (n > 1) product = n * factorial(n - 1)
  end function

  recursive logical function is_even(n) result(answer)
    integer, value :: n
    answer = .true.
    if (n > 0) answer = is_odd(n - 1)
  end function

  recursive logical function is_odd(n) result(answer)
    integer, value :: n
    answer = .false.
    if (n > 0) answer = is_even(n - 1)
  end function

  real function marked(x)
    !$acc routine seq
    real, intent(in) :: x
    marked = middle(x)
  end function

  subroutine drive(a, n)
    integer :: n, i
    real :: a(n)
    !$acc parallel loop copy(a)
    do i = 1, n
      if (is_even(i)) a(i) = marked(a(i)) + factorial(3) + bias * table(1)
    end do
    !$acc serial copy(a)
    a(1) = middle(a(2))
    !$acc end serial
  end subroutine
end module
